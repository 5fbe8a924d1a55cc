package number

var locales = [...]localeEntry{}
