package rowdiff

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/suggest"
)

// A header finds one side's columns by name.
type header struct {
	in *table.Input
	// names are as results show them: without padding, and made up where the header has a blank.
	names        []string
	exact, loose map[string][]int
}

func newHeader(in *table.Input, exactNames bool) (*header, error) {
	if in.Columns == nil {
		return nil, in.Wrap(errors.New("the source has no column names"))
	}
	h := &header{in: in, exact: map[string][]int{}, loose: map[string][]int{}}
	blanks := 0
	for position, name := range in.Columns {
		if !exactNames {
			if name = strings.TrimSpace(name); name == "" {
				blanks++
				name = fmt.Sprintf("(unnamed %d)", blanks)
			}
			h.loose[looseName(name)] = append(h.loose[looseName(name)], position)
		}
		h.exact[name] = append(h.exact[name], position)
		h.names = append(h.names, name)
	}
	return h, nil
}

func looseName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// matches returns the columns that a name could mean. An exact match beats the others.
func (h *header) matches(name string) []int {
	if found := h.exact[name]; len(found) > 0 {
		return found
	}
	return h.loose[looseName(name)]
}

// find returns the one column of a name.
func (h *header) find(name string) (int, error) {
	found := h.matches(name)
	switch len(found) {
	case 0:
		return 0, h.missing(name)
	case 1:
		return found[0], nil
	}
	return 0, h.ambiguous(name, found)
}

func (h *header) missing(name string) error {
	const listed = 12
	hint := fmt.Sprintf("the header has %.60q", h.names[:min(len(h.names), listed)])
	if len(h.names) > listed {
		hint += fmt.Sprintf(" and %d more", len(h.names)-listed)
	}
	if closest := suggest.Closest(name, h.names); closest != "" {
		hint = fmt.Sprintf("did you mean %q?", closest)
	}
	switch {
	case slices.ContainsFunc(h.names, func(name string) bool { return !utf8.ValidString(name) }):
		hint += " (the header is not UTF-8: try --encoding)"
	case len(h.names) == 1 && h.in.Format.Text && len(h.loose) > 0: // a config states its dialect
		hint += " (for another separator try --delimiter, and for a header further down --skip-rows)"
	}
	return h.blame(fmt.Errorf("no column is named %q; %s", name, hint))
}

func (h *header) ambiguous(name string, found []int) error {
	return h.blame(fmt.Errorf("the name %q matches both column %d (%q) and column %d (%q); rename one of them, or leave them out with --ignore-columns",
		name, found[0]+1, h.in.Columns[found[0]], found[1]+1, h.in.Columns[found[1]]))
}

func (h *header) blame(err error) error {
	if line := h.in.HeaderLine(); line > 0 {
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return h.in.Wrap(err)
}
