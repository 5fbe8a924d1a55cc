package rule

import (
	"maps"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A KeyDiagnosis tallies the pairs of one-sided keys that differ only in spelling. Like a
// Diagnosis, it does not depend on any order.
type KeyDiagnosis struct {
	Pairs counts[keyKind]
	Cells counts[keyCell]
}

// A keyKind says how two keys differ over all their columns.
type keyKind struct {
	Kinds     kinds
	Incurable bool
}

type keyCell struct {
	Of       keyKind
	Column   int
	Spelling spelling
}

// Add considers two one-sided keys whose loose forms are equal, and the rules that they were matched under.
func (d *KeyDiagnosis) Add(rules []*Rule, left, right [][]byte) {
	var buffer [4]keyCell
	cells := buffer[:0]
	var kind keyKind
	for i, r := range rules {
		if equal, _ := r.Equal(left[i], right[i]); equal {
			continue
		}
		cell := keyCell{Column: i}
		if !cell.Spelling.examine(r, left[i], right[i]) {
			return
		}
		cells = append(cells, cell)
		kind = keyKind{kind.Kinds | cell.Spelling.Kinds, kind.Incurable || cell.Spelling.Incurable}
	}
	if kind.Kinds == 0 {
		return
	}
	d.Pairs.add(kind, 1)
	for _, cell := range cells {
		cell.Of = kind
		d.Cells.add(cell, 1)
	}
}

// Merge adds other's tally to d.
func (d *KeyDiagnosis) Merge(other *KeyDiagnosis) {
	d.Pairs.merge(other.Pairs)
	d.Cells.merge(other.Cells)
}

// Causes returns the tally, the commonest cause first. The names are those of the key's columns,
// or nil for whole rows, which common rules reach.
func (d *KeyDiagnosis) Causes(names []string) []sdk.Cause {
	var causes []sdk.Cause
	for kind, n := range d.Pairs {
		c := (&spelling{Kinds: kind.Kinds}).cause(n, nil)
		if !kind.Incurable {
			c.Fix = d.fix(kind, names)
		}
		causes = append(causes, c)
	}
	return arrange(causes)
}

// fix returns the settings for one kind of pair. Of those that conflict, the commoner stays.
func (d *KeyDiagnosis) fix(kind keyKind, names []string) []sdk.Setting {
	columns := map[int]counts[spelling]{}
	for cell, n := range d.Cells {
		if spellings := columns[cell.Column]; cell.Of == kind {
			spellings.add(cell.Spelling, n)
			columns[cell.Column] = spellings
		}
	}
	var fix []sdk.Setting
	for _, column := range slices.Sorted(maps.Keys(columns)) {
		for _, cause := range arrange(spellingCauses(columns[column])) {
			for _, s := range cause.Fix {
				if names != nil && s.Name != "trim" && s.Name != "ignore-case" {
					s.Column = names[column]
				}
				if !slices.ContainsFunc(fix, func(f sdk.Setting) bool { return f.Name == s.Name && f.Side == s.Side && f.Column == s.Column }) {
					fix = append(fix, s)
				}
			}
		}
	}
	return fix
}
