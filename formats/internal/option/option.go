// Package option parses the values of built-in formats' and renderers' options.
package option

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
)

// A Parser reads options one by one and keeps the first fault in Err.
type Parser struct {
	Values map[string]string
	Err    error
}

// Reject records that an option's value is not what it must be.
func (p *Parser) Reject(name, want string) {
	if p.Err == nil {
		p.Err = fmt.Errorf("option %s must be %s, not %q", name, want, p.Values[name])
	}
}

// Text returns an option as it was given.
func (p *Parser) Text(name, absent string) string {
	if value, given := p.Values[name]; given {
		return value
	}
	return absent
}

// Byte returns an option that is one byte long.
func (p *Parser) Byte(name string, absent byte) byte {
	value := Separator(p.Text(name, string([]byte{absent})))
	if len(value) != 1 {
		p.Reject(name, "one byte")
		return absent
	}
	return value[0]
}

// Bool returns an option that is true or false.
func (p *Parser) Bool(name string, absent bool) bool {
	value, err := strconv.ParseBool(p.Text(name, strconv.FormatBool(absent)))
	if err != nil {
		p.Reject(name, "true or false")
	}
	return value
}

// Count returns an option that is a whole number, or 0 if it is absent.
func (p *Parser) Count(name string) int {
	value, err := strconv.Atoi(p.Text(name, "0"))
	if err != nil || value < 0 {
		p.Reject(name, "a whole number")
		return 0
	}
	return value
}

// List returns an option that is names separated by commas, which may be quoted as in CSV.
func (p *Parser) List(name string) []string {
	if p.Values[name] == "" {
		return nil
	}
	lines, err := csv.NewReader(strings.NewReader(p.Values[name])).ReadAll()
	if err != nil || len(lines) != 1 {
		p.Reject(name, "names separated by commas")
		return nil
	}
	return lines[0]
}

// Separator resolves the spellings of a tab that are easy to type.
func Separator(value string) string {
	if value == "tab" || value == `\t` {
		return "\t"
	}
	return value
}
