package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

const (
	// maxUnpaired bounds the columns a side that are held against each of the other's.
	maxUnpaired = 200
	// probeRows is enough rows to estimate a share.
	probeRows = 1000
)

// A pair is one column as each side has it.
type pair struct {
	sides [2]*column
	// evidence is the share of values that agree, where those paired the columns.
	evidence float64
	// codes number the cells, equal cells alike. They are filled in on first use.
	codes   [2][]uint32
	numbers *numbers // nil unless both sides hold numbers
	dates   *dates   // nil unless both sides hold dates that need a layout
}

func newPair(left, right *column, evidence float64) *pair {
	p := &pair{sides: [2]*column{left, right}, evidence: evidence}
	if p.dates = datesOf(p); p.dates == nil {
		p.numbers = numbersOf(p)
	}
	return p
}

// form returns a cell as the proposed rules will match it in a key.
func (p *pair) form(side, row int) string {
	if p.dates != nil && !p.dates.ambiguous {
		return p.dates.forms[side][row]
	}
	return p.sides[side].cells[row]
}

func inLeftOrder(a, b *pair) int { return a.sides[job.Left].position - b.sides[job.Left].position }

func (p *pair) name() string { return p.sides[job.Left].name }

func (p *pair) renamed() bool { return fold(p.name()) != fold(p.sides[job.Right].name) }

func (p *pair) mentions(words string) bool {
	return p.sides[job.Left].mentions(words) || p.sides[job.Right].mentions(words)
}

func (p *proposal) adopt(candidates []*pair) {
	for _, c := range candidates {
		if left, right := c.sides[job.Left], c.sides[job.Right]; left.free() && right.free() {
			left.paired, right.paired = true, true
			p.pairs = append(p.pairs, c)
		}
	}
}

func (p *proposal) unpaired(side int) []*column {
	free := slices.DeleteFunc(slices.Clone(p.columns[side]), func(c *column) bool { return !c.free() })
	return free[:min(len(free), maxUnpaired)]
}

// pairByName pairs what a run would, and then names that differ only in their punctuation.
func (p *proposal) pairByName() {
	for _, form := range []func(*column) string{
		func(c *column) string { return fold(c.name) },
		func(c *column) string { return cmp.Or(strings.Join(c.words, ""), c.name) },
	} {
		rights := map[string]*column{}
		for _, c := range slices.Backward(p.columns[job.Right]) {
			if c.free() {
				rights[form(c)] = c
			}
		}
		for _, c := range p.columns[job.Left] {
			if right := rights[form(c)]; right != nil && c.free() {
				p.adopt([]*pair{newPair(c, right, 0)})
			}
		}
	}
}

// bestPairs gives each unpaired column the partner that scores best, if that is at least a half.
func (p *proposal) bestPairs(score func(left, right *column) float64) (pairs []*pair) {
	var candidates []pair
	rights := p.unpaired(job.Right)
	for _, left := range p.unpaired(job.Left) {
		for _, right := range rights {
			if evidence := score(left, right); evidence >= 0.5 {
				candidates = append(candidates, pair{sides: [2]*column{left, right}, evidence: evidence})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.evidence, a.evidence), commonWords(b.sides)-commonWords(a.sides))
	})
	taken := map[*column]bool{}
	for _, c := range candidates {
		if left, right := c.sides[job.Left], c.sides[job.Right]; !taken[left] && !taken[right] {
			taken[left], taken[right] = true, true
			pairs = append(pairs, newPair(left, right, c.evidence))
		}
	}
	return pairs
}

func commonWords(sides [2]*column) (count int) {
	for _, word := range sides[job.Left].words {
		if slices.Contains(sides[job.Right].words, word) {
			count++
		}
	}
	return count
}

// pairsByValues finds columns that draw on the same values, in whatever order.
func (p *proposal) pairsByValues() []*pair {
	values := map[*column]map[string]bool{}
	for _, c := range slices.Concat(p.unpaired(job.Left), p.unpaired(job.Right)) {
		values[c] = distinct(c.cells)
	}
	// Partial samples of shuffled rows share few of their values.
	leniency := 1.0
	if !p.complete() {
		leniency = 100
	}
	return p.bestPairs(func(left, right *column) float64 {
		probes, found := evenly(left.cells, probeRows), 0
		for _, cell := range probes {
			if cell != "" && values[right][cell] {
				found++
			}
		}
		sizes := []int{len(values[left]), len(values[right])}
		likeness := share(slices.Min(sizes), slices.Max(sizes))
		return leniency * share(found, len(probes)) * (1 + likeness) / 2
	})
}

// pairByRows pairs columns that mostly agree on the rows that the key matches.
func (p *proposal) pairByRows() {
	matches := evenly(p.key.matches, probeRows)
	forms := map[*column][]string{}
	for side := range p.columns {
		for _, c := range p.unpaired(side) {
			for _, match := range matches {
				forms[c] = append(forms[c], looseForm(c.cells[match[side]]))
			}
		}
	}
	p.adopt(p.bestPairs(func(left, right *column) float64 {
		lefts, rights := forms[left], forms[right]
		agreed, filled, varied := 0, 0, commonWords([2]*column{left, right}) > 0
		first := ""
		for i, form := range lefts {
			if form == "" && rights[i] == "" {
				continue
			}
			if filled++; form == rights[i] {
				first = cmp.Or(first, form)
				agreed, varied = agreed+1, varied || form != first
			}
		}
		// Columns that are nearly always 0, or always "yes", agree by chance.
		if !varied || dominance(lefts) > 0.5 && share(agreed, filled) < 0.95 {
			return 0
		}
		return share(agreed, filled)
	}))
}

func looseForm(cell string) string {
	if strings.TrimSpace(cell) == "" {
		return ""
	}
	return string(rule.AppendLooseKey(nil, []byte(cell)))
}

// dominance estimates how often two cells of a column are equal by chance.
func dominance(cells []string) float64 {
	equal := 0
	for i, cell := range cells {
		if cell != "" && cell == cells[(i+len(cells)/2)%len(cells)] {
			equal++
		}
	}
	return share(equal, len(cells))
}

// pairBySimilarName pairs amounts whose values all moved, such as amount and net_amount.
func (p *proposal) pairBySimilarName() {
	similar := p.bestPairs(func(left, right *column) float64 {
		if shorter := min(len(left.words), len(right.words)); shorter > 0 && commonWords([2]*column{left, right}) >= shorter {
			return share(shorter, max(len(left.words), len(right.words)))
		}
		return 0
	})
	for _, candidate := range similar {
		if candidate.evidence = 0; candidate.isAmount() {
			p.adopt([]*pair{candidate})
		}
	}
}
