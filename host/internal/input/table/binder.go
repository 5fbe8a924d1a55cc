package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
)

// A Binder finds columns by name. A name means the columns that it spells exactly or, if there are
// none, those that differ from it only in letter case, spacing and invisible characters.
type Binder struct {
	in           *Input // nil for a plain list of names
	columns      []string
	names        []string
	exact, loose map[string][]int
	exactOnly    bool
	blanks       int
}

// NewBinder returns a Binder of a list of names.
func NewBinder(columns []string) *Binder { return newBinder(nil, columns, false) }

// Binder returns a Binder of the input's columns, whose errors name the side, file and line. With
// exact, names are taken just as they are written.
func (in *Input) Binder(exact bool) (*Binder, error) {
	if in.Columns == nil {
		return nil, in.Wrap(errors.New("the source has no column names"))
	}
	return newBinder(in, in.Columns, exact), nil
}

func newBinder(in *Input, columns []string, exactOnly bool) *Binder {
	b := &Binder{in: in, exact: map[string][]int{}, loose: map[string][]int{}, exactOnly: exactOnly}
	for _, name := range columns {
		b.Add(name)
	}
	return b
}

// Add appends a column.
func (b *Binder) Add(name string) {
	position := len(b.columns)
	if b.columns = append(b.columns, name); !b.exactOnly {
		if name = trimName(name); name == "" {
			b.blanks++
			name = fmt.Sprintf("(unnamed %d)", b.blanks)
		}
		b.loose[LooseName(name)] = append(b.loose[LooseName(name)], position)
	}
	b.exact[name] = append(b.exact[name], position)
	b.names = append(b.names, name)
}

// IsMadeUp reports a name such as a Binder gives to a column whose header is blank.
func IsMadeUp(name string) bool { return strings.HasPrefix(name, "(unnamed ") }

func isInvisible(r rune) bool {
	return unicode.Is(unicode.Cf, r) || unicode.IsControl(r) && !unicode.IsSpace(r)
}

func trimName(name string) string {
	return strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) })
}

// LooseName returns the form that two names share if they look alike, letter case aside.
func LooseName(name string) string {
	if !utf8.ValidString(name) { // mapping would make all its stray bytes equal
		return strings.TrimSpace(name)
	}
	visible := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

// AlikeName is LooseName without regard to underscores either.
func AlikeName(name string) string { return strings.ReplaceAll(LooseName(name), "_", "") }

// Names returns the names as results show them: without padding, and made up where one is blank.
func (b *Binder) Names() []string { return b.names }

// Exact returns the columns that a name spells exactly.
func (b *Binder) Exact(name string) []int { return b.exact[name] }

// Loose returns the columns that look like a name.
func (b *Binder) Loose(name string) []int { return b.loose[LooseName(name)] }

// Matches returns the columns that a name could mean.
func (b *Binder) Matches(name string) []int {
	if found := b.Exact(name); len(found) > 0 {
		return found
	}
	return b.Loose(name)
}

// MatchesFirst is Matches as compare's specification has it: the first label that is the name, as
// far as any NUL byte. Only if there is none, and with loose, are the others considered.
func (b *Binder) MatchesFirst(name string, loose bool) []int {
	first := slices.IndexFunc(b.columns, func(label string) bool {
		label, _, _ = strings.Cut(label, "\x00")
		return label == name
	})
	switch {
	case first >= 0:
		return []int{first}
	case loose:
		return b.Loose(name)
	}
	return nil
}

// Find returns the one column of a name.
func (b *Binder) Find(name string) (int, error) {
	found := b.Matches(name)
	switch len(found) {
	case 0:
		return 0, b.Missing(name)
	case 1:
		return found[0], nil
	}
	return 0, b.Ambiguous(name, found)
}

// Missing returns the error for a name that no column has.
func (b *Binder) Missing(name string) error {
	const listed = 12
	instead := fmt.Sprintf("the header has %.60q", b.names[:min(len(b.names), listed)])
	if len(b.names) > listed {
		instead += fmt.Sprintf(" and %d more", len(b.names)-listed)
	}
	if closest := suggest.Closest(name, b.names); closest != "" {
		instead = fmt.Sprintf("did you mean %q?", closest)
	}
	var advice hint.Message
	switch in := b.in; {
	case in == nil:
	case slices.ContainsFunc(b.names, func(name string) bool { return !utf8.ValidString(name) }):
		advice = hint.Say(" (the header is not UTF-8: try ", in.Setting("encoding", "cp1252")).Say(")")
	case in.schema.Width == 1 && in.Format.Text && !b.exactOnly: // a config states its dialect
		advice = hint.Say(" (for another separator try ", in.Setting("delimiter", "C")).
			Say(", and for a header further down ", in.Setting("skip-rows", "N")).Say(")")
	}
	return b.atHeader(hint.Advise(fmt.Errorf("no column is named %q; %s", name, instead), advice))
}

// Ambiguous returns the error for a name that fits several columns.
func (b *Binder) Ambiguous(name string, found []int) error {
	return b.atHeader(fmt.Errorf("the name %q matches both column %d (%q) and column %d (%q); rename one of them",
		name, found[0]+1, b.columns[found[0]], found[1]+1, b.columns[found[1]]))
}

func (b *Binder) atHeader(err error) error {
	if b.in == nil {
		return err
	}
	if line := b.in.HeaderLine(); line > 0 {
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return b.in.Wrap(err)
}

// Setting returns a setting for this input's side, or for both if it is neither left nor right.
func (in *Input) Setting(name, value string) sdk.Setting {
	side := map[string]string{"left": "left", "right": "right"}[in.Side]
	return sdk.Setting{Name: name, Value: value, Side: side}
}
