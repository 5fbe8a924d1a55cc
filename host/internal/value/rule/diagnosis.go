package rule

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// kinds is a set of ways in which two spellings of one value differ.
type kinds uint8

const (
	whiteSpace kinds = 1 << iota
	letterCase
	numberSpelling
	dateSpelling
	nullSpelling
	booleanSpelling
)

// kindNames and kindOptions follow the order of the kinds. Numbers and dates have no one option.
var (
	kindNames = [...]string{
		"white_space", "letter_case", "number_spelling", "date_spelling", "null_spelling", "boolean_spelling",
	}
	kindOptions = [...]string{"--trim", "--ignore-case", "", "", "--null-equal", "--boolean"}
)

func (k kinds) pick(words []string) []string {
	var picked []string
	for i, word := range words {
		if k>>i&1 != 0 && word != "" {
			picked = append(picked, word)
		}
	}
	return picked
}

// A finding describes one pair of cells that differ only in spelling.
type finding struct {
	Kinds kinds
	// Incurable is set when no option would accept the pair.
	Incurable bool
	Readings  readings
}

// A Diagnosis tallies the differences that are only a matter of spelling. The zero value is
// empty, and neither the order of additions nor that of merges changes its causes.
type Diagnosis struct {
	Findings map[finding]int64
}

// Add considers two cells that r found unequal.
func (d *Diagnosis) Add(r *Rule, left, right []byte) {
	var f finding
	if f.examine(r, left, right) {
		d.count(f, 1)
	}
}

// AddKey considers two unmatched keys whose loose forms are equal, each as Key returned its cells.
func (d *Diagnosis) AddKey(left, right [][]byte) {
	var exact Rule
	var all finding
	for i := range left {
		if bytes.Equal(left[i], right[i]) {
			continue
		}
		var f finding
		if !f.examine(&exact, left[i], right[i]) {
			return
		}
		all.Kinds |= f.Kinds
		all.Incurable = all.Incurable || f.Incurable || f.Kinds&^(whiteSpace|letterCase) != 0
	}
	if all.Kinds != 0 {
		d.count(all, 1)
	}
}

// Merge adds other's tally to d.
func (d *Diagnosis) Merge(other *Diagnosis) {
	for f, n := range other.Findings {
		d.count(f, n)
	}
}

func (d *Diagnosis) count(f finding, n int64) {
	if d.Findings == nil {
		d.Findings = map[finding]int64{}
	}
	d.Findings[f] += n
}

// examine fills in f and reports whether the cells differ only in spelling.
func (f *finding) examine(r *Rule, left, right []byte) bool {
	a, b := trim(left), trim(right)
	padded := !r.trim && (len(a) != len(left) || len(b) != len(right))
	if inner, alike := textKinds(a, b); alike {
		return f.examineText(r, left, right, inner, padded)
	}
	if padded {
		if f.Kinds = whiteSpace; r.acceptsWith(whiteSpace, left, right) {
			return true
		}
	}
	if isNullWord(a) && isNullWord(b) {
		f.Kinds |= nullSpelling
		return true
	}
	if x, y, ok := r.truths(a, b); ok {
		f.Kinds |= booleanSpelling
		return x == y
	}
	if sameDigits(a, b) && f.Readings.tryNotations(r, a, b) {
		f.Kinds |= numberSpelling
		return true
	}
	f.Kinds |= dateSpelling
	return mayBeDate(a) && mayBeDate(b) && f.Readings.tryLayouts(r, a, b)
}

// examineText takes cells that are alike but for white space and letter case; inner says how
// they differ once trimmed.
func (f *finding) examineText(r *Rule, left, right []byte, inner kinds, padded bool) bool {
	if f.Kinds = inner; r.ignoreCase {
		f.Kinds &^= letterCase
	}
	// Equal padding needs no option.
	if padded && !r.acceptsWith(f.Kinds&letterCase, left, right) {
		f.Kinds |= whiteSpace
	}
	f.Incurable = inner&whiteSpace != 0
	return f.Incurable || r.acceptsWith(f.Kinds, left, right)
}

func (r *Rule) acceptsWith(accepted kinds, left, right []byte) bool {
	loose := *r
	loose.trim = r.trim || accepted&whiteSpace != 0
	loose.ignoreCase = r.ignoreCase || accepted&letterCase != 0
	equal, _ := loose.Equal(left, right)
	return equal
}

// Causes returns the tally, the commonest cause first. A cause of several kinds joins their names
// with "_and_".
func (d *Diagnosis) Causes() []sdk.Cause {
	type label struct{ kind, option string }
	counts := map[label]int64{}
	note := func(f finding, n int64, spelling []string) {
		l := label{kind: strings.Join(f.Kinds.pick(kindNames[:]), "_and_")}
		if !f.Incurable {
			l.option = strings.Join(append(f.Kinds.pick(kindOptions[:]), spelling...), " ")
		}
		counts[l] += n
	}
	for f, n := range d.Findings {
		if f.Readings == (readings{}) {
			note(f, n, nil)
		}
	}
	for _, kind := range [...]kinds{numberSpelling, dateSpelling} {
		open := maps.Clone(d.Findings)
		maps.DeleteFunc(open, func(f finding, _ int64) bool { return f.Kinds&kind == 0 || f.Readings == readings{} })
		for len(open) > 0 {
			best := bestChoice(open)
			for f, n := range open {
				if f.Readings.agree(best) {
					note(f, n, best.options(kind))
				}
				// Cells that the best choice reads as different values do differ.
				if f.Readings.cover(best) {
					delete(open, f)
				}
			}
		}
	}
	var causes []sdk.Cause
	for l, n := range counts {
		causes = append(causes, sdk.Cause{Kind: l.kind, Count: n, Option: l.option})
	}
	slices.SortFunc(causes, func(a, b sdk.Cause) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Option, b.Option))
	})
	return causes
}
