// Package number reads and prints binary80 values by the rules of C and of a glibc locale.
package number

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

//go:generate go run ./localegen /usr/share/i18n locale_table.go

// A Locale holds the rules for writing numbers.
type Locale struct {
	Point     byte
	Thousands string // in UTF-8; empty if digits are not grouped
	Grouping  string // one byte for each group's size, from the point leftwards; the last repeats
}

// CLocale returns the rules of the C locale.
func CLocale() Locale { return Locale{Point: '.'} }

// A localeEntry is one locale that glibc defines.
type localeEntry struct {
	name                       string
	point, thousands, grouping string
	utf8                       bool // its default codeset
}

// LocaleFromEnv returns the rules that LC_ALL, LC_NUMERIC or LANG selects. A name that glibc
// lacks means the C locale. The error is a refusal.
func LocaleFromEnv(getenv func(string) string) (Locale, error) {
	name := localeName(getenv, "LC_NUMERIC")
	entry, codeset := findLocale(name)
	utf8 := codeset == "" && entry.utf8 || strings.EqualFold(strings.ReplaceAll(codeset, "-", ""), "utf8")
	switch {
	case len(entry.point) != 1:
		return Locale{}, fmt.Errorf("%w: the decimal point of locale %s is not one byte; set LC_ALL=C", sdk.ErrRefused, name)
	case len(entry.thousands) > 1 && !utf8:
		return Locale{}, fmt.Errorf("%w: locale %s has a thousands separator outside ASCII; use its UTF-8 form, or set LC_ALL=C", sdk.ErrRefused, name)
	}
	return Locale{entry.point[0], entry.thousands, entry.grouping}, nil
}

// CheckIgnoreCase refuses to ignore case if LC_ALL, LC_CTYPE or LANG selects a locale in which I
// and i are different letters.
func CheckIgnoreCase(getenv func(string) string) error {
	name := localeName(getenv, "LC_CTYPE")
	switch entry, _ := findLocale(name); entry.name {
	case "az_AZ", "crh_UA", "ku_TR", "tr_CY", "tr_TR", "tt_RU@iqtelif":
		return fmt.Errorf("%w: -i folds I to i, which is wrong in locale %s; set LC_ALL=C", sdk.ErrRefused, name)
	}
	return nil
}

func localeName(getenv func(string) string, category string) string {
	return cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), "C")
}

// findLocale looks up name[.codeset][@modifier], ignoring a modifier that glibc lacks.
func findLocale(name string) (entry localeEntry, codeset string) {
	name, modifier, _ := strings.Cut(name, "@")
	name, codeset, _ = strings.Cut(name, ".")
	for _, candidate := range []string{name + "@" + modifier, name} {
		i, found := slices.BinarySearchFunc(locales[:], candidate, func(e localeEntry, name string) int {
			return strings.Compare(e.name, name)
		})
		if found {
			return locales[i], codeset
		}
	}
	return localeEntry{point: "."}, codeset
}
