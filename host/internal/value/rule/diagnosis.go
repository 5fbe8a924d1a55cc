package rule

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A Diagnosis tallies why the cells of one column differ. The zero value is empty, and neither
// the order of additions nor that of merges changes its causes.
type Diagnosis struct {
	Spellings    counts[spelling]
	Changes      counts[change]
	NullAndEmpty int64
	// Longest is the most characters seen in a cell of each side.
	Longest [2]int
	// Applied has the features that had something to work on.
	Applied features
}

type counts[K comparable] map[K]int64

func (c *counts[K]) add(key K, n int64) {
	if *c == nil {
		*c = counts[K]{}
	}
	(*c)[key] += n
}

func (c *counts[K]) merge(other counts[K]) {
	for key, n := range other {
		c.add(key, n)
	}
}

// Add considers two cells that r found unequal.
func (d *Diagnosis) Add(r *Rule, left, right []byte) {
	d.Accept(r, left, right)
	d.Measure(job.Left, left)
	d.Measure(job.Right, right)
	if !r.plainlyDiffer(left, right) {
		d.examine(r, left, right)
	}
}

func (d *Diagnosis) examine(r *Rule, left, right []byte) {
	var s spelling
	if s.examine(r, left, right) {
		d.Spellings.add(s, 1)
	} else if c, found := findChange(r, left, right); found {
		d.Changes.add(c, 1)
	}
}

// AddNullAndEmpty counts a null that differs from an empty text.
func (d *Diagnosis) AddNullAndEmpty() { d.NullAndEmpty++ }

// Measure notes the length of a cell. Whether text was truncated depends on every cell of its side.
func (d *Diagnosis) Measure(side int, cell []byte) {
	if len(cell) > d.Longest[side] {
		d.Longest[side] = max(d.Longest[side], utf8.RuneCount(cell))
	}
}

// MayBeTruncated returns the length, in characters, at which one side was cut unless Measure finds
// a longer cell.
func (d *Diagnosis) MayBeTruncated(side int) (length int, ok bool) {
	return d.Longest[side], d.Changes[change{Kind: truncated, Side: side, Size: d.Longest[side]}] > 0
}

// Accept considers two cells of different bytes that r found equal.
func (d *Diagnosis) Accept(r *Rule, left, right []byte) {
	if r.named != nil && r.on&^d.Applied != 0 {
		d.Applied |= r.applicable(left, right, r.on&^d.Applied)
	}
}

// applicable returns those of the wanted features that find their kind of value in two cells.
func (r *Rule) applicable(left, right []byte, wanted features) features {
	const numeric = numbers | tolerances | rounding | significance | narrowFloats
	// Any text can be trimmed or folded, and any cell can be null.
	found := cleaning | ignoreCase | nullWords | nullAsZero
	left, right = r.clean(left), r.clean(right)
	if wanted.has(numeric) {
		_, err := r.equalNumbers(left, right)
		found |= numeric.when(err != decimal.ErrSyntax || facesNull(left, right, func(side int, cell []byte) bool {
			_, err := r.sides[side].notation.Parse(cell)
			return err == nil
		}))
	}
	if wanted.has(dates | timeTolerance) {
		_, _, ok := r.times(left, right)
		found |= (dates | timeTolerance).when(ok || facesNull(left, right, func(side int, cell []byte) bool {
			_, ok := r.sides[side].time(cell)
			return ok
		}))
	}
	if wanted.has(jsonValues) {
		_, _, ok := jsonForms(left, right)
		found |= jsonValues.when(ok || text.IsNull(left) || text.IsNull(right))
	}
	_, leftWord := text.Truth(left)
	_, rightWord := text.Truth(right)
	return found | booleans.when(leftWord || rightWord || len(left) == 1 && left[0]|1 == '1')
}

// facesNull reports whether one cell is null and the other is read.
func facesNull(left, right []byte, read func(side int, cell []byte) bool) bool {
	return text.IsNull(left) && read(job.Right, right) || text.IsNull(right) && read(job.Left, left)
}

// Idle returns the settings that name the column but could apply to none of its differing cells.
func (d *Diagnosis) Idle(r *Rule) []sdk.Setting {
	return r.namedSettings(func(f features) bool { return d.Applied != 0 && !f.has(d.Applied) })
}

// Merge adds other's tally to d.
func (d *Diagnosis) Merge(other *Diagnosis) {
	d.Spellings.merge(other.Spellings)
	d.Changes.merge(other.Changes)
	d.NullAndEmpty += other.NullAndEmpty
	d.Applied |= other.Applied
	for side, length := range other.Longest {
		d.Longest[side] = max(d.Longest[side], length)
	}
}

// Causes returns the tally, the commonest cause first.
func (d *Diagnosis) Causes() []sdk.Cause {
	causes := append(spellingCauses(d.Spellings), changeCauses(d.Changes, d.Longest)...)
	if d.NullAndEmpty > 0 {
		causes = append(causes, sdk.Cause{Kind: "null_and_empty", Count: d.NullAndEmpty, Fix: []sdk.Setting{{Name: "null-equal"}}})
	}
	return arrange(causes)
}

// arrange fills in the options, adds up the causes that are alike, and sorts them.
func arrange(causes []sdk.Cause) []sdk.Cause {
	var merged []sdk.Cause
	for _, c := range causes {
		c.Option = hint.Flags(c.Fix...)
		if at := slices.IndexFunc(merged, func(m sdk.Cause) bool { return compareLabels(m, c) == 0 }); at >= 0 {
			merged[at].Count += c.Count
		} else {
			merged = append(merged, c)
		}
	}
	slices.SortFunc(merged, func(a, b sdk.Cause) int { return cmp.Or(cmp.Compare(b.Count, a.Count), compareLabels(a, b)) })
	return merged
}

func compareLabels(a, b sdk.Cause) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Option, b.Option), cmp.Compare(a.Detail, b.Detail))
}
