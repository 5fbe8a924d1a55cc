// Package namelist is the one grammar for a list of columns or tables in a single string. Commas
// separate the names. A name may be quoted as in CSV, or have a backslash before a separator or a
// quote; any other backslash is text.
package namelist

import (
	"errors"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

// Parse reads names with commas between them.
func Parse(list string) (names []string, err error) {
	for rest, found := list, ","; found != ""; {
		var name string
		if name, found, rest, err = Cut(rest, ","); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// ParseRenames reads LEFT=RIGHT pairs with commas between them.
func ParseRenames(list string) (pairs []job.Pair, err error) {
	for rest, found := list, ","; found != ""; {
		var pair job.Pair
		if pair[job.Left], found, rest, err = Cut(rest, "="); err == nil && found == "" {
			err = errors.New("expected LEFT=RIGHT")
		}
		if err == nil {
			pair[job.Right], found, rest, err = Cut(rest, ",")
		}
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// Cut reads a name up to the first of some separators, which it returns unless the text ends first.
func Cut(text, separators string) (name, found, rest string, err error) {
	text, quoted := strings.CutPrefix(text, `"`)
	var read []byte
	i := 0
	for ; i < len(text) && (quoted || strings.IndexByte(separators, text[i]) < 0); i++ {
		switch {
		case quoted && strings.HasPrefix(text[i:], `""`),
			!quoted && text[i] == '\\' && i+1 < len(text) && strings.IndexByte(separators+`,="`, text[i+1]) >= 0:
			i++
		case quoted && text[i] == '"':
			quoted = false
			continue
		}
		read = append(read, text[i])
	}
	switch {
	case quoted:
		return "", "", "", errors.New("a quote is not closed")
	case len(read) == 0:
		return "", "", "", errors.New("a name is empty")
	case i == len(text):
		return string(read), "", "", nil
	}
	return string(read), text[i : i+1], text[i+1:], nil
}

// Quote writes a name so that Cut reads it back whole.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
