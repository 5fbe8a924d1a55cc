package delivery

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/sdk"
)

// A Namer hands out names that are not empty and differ by more than letter case.
// Its zero value has no limit on length.
type Namer struct {
	MaxBytes  int
	Forbidden string // characters that become underscores, as control characters and bad UTF-8 do
	// uses counts the requests for each name, in lower case.
	uses map[string]int
}

// Name returns the nearest free name to wish, adding _2, _3 and so on if it is taken.
func (n *Namer) Name(wish string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	base := n.clean(wish)
	name := base
	for key := strings.ToLower(base); n.uses[strings.ToLower(name)] > 0; {
		n.uses[key]++
		suffix := "_" + strconv.Itoa(n.uses[key])
		name = n.shorten(base, len(suffix)) + suffix
	}
	n.uses[strings.ToLower(name)] = 1
	return name
}

// Names is Name for a list. A name that needs no change keeps it, wherever it stands.
func (n *Namer) Names(wishes []string) []string {
	names := make([]string, len(wishes))
	for i, wish := range wishes {
		if n.clean(wish) == wish && n.uses[strings.ToLower(wish)] == 0 {
			names[i] = n.Name(wish)
		}
	}
	for i, wish := range wishes {
		if names[i] == "" {
			names[i] = n.Name(wish)
		}
	}
	return names
}

func (n *Namer) clean(wish string) string {
	if wish == "" {
		return "unnamed"
	}
	return n.shorten(strings.Map(func(r rune) rune {
		if r == utf8.RuneError || unicode.IsControl(r) || strings.ContainsRune(n.Forbidden, r) {
			return '_'
		}
		return r
	}, wish), 0)
}

func (n *Namer) shorten(name string, spare int) string {
	if n.MaxBytes == 0 || len(name) <= n.MaxBytes-spare {
		return name
	}
	return strings.ToValidUTF8(name[:n.MaxBytes-spare], "")
}

// ColumnNames returns the names of a table's columns as they are.
func ColumnNames(table sdk.Table) []string {
	names := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = column.Name
	}
	return names
}
