package propose

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

const (
	maxAmounts = 8
	maxGroups  = 100
)

// An amount is a column worth summing.
type amount struct {
	*pair
	notations [2]notation
	// ambiguous says that the sample cannot tell a decimal comma from a thousands separator.
	ambiguous bool
}

func (p *proposal) findAmounts() {
	for _, candidate := range p.pairs {
		summable := candidate.isAmount() && (candidate.mentions(amountWords) || !candidate.mentions(measureWords))
		if !p.inKey(candidate) && (summable || candidate.isPlainQuantity()) {
			p.amounts = append(p.amounts, p.read(candidate))
		}
	}
	rank := func(a *amount) int {
		return slices.Index([]bool{a.mentions(amountWords), a.isAmount(), true}, true)
	}
	slices.SortStableFunc(p.amounts, func(a, b *amount) int { return cmp.Compare(rank(a), rank(b)) })
	p.amounts = p.amounts[:min(len(p.amounts), maxAmounts)]
}

// read picks the notations under which the most matched rows agree.
func (p *proposal) read(candidate *pair) *amount {
	var matches [][2]int
	if p.key != nil {
		matches = spread(p.key.matches, probeRows)
	}
	a, most := &amount{pair: candidate}, -1
	for _, left := range candidate.numbers.readings[job.Left] {
		for _, right := range candidate.numbers.readings[job.Right] {
			agreed := 0
			for _, match := range matches {
				l, _ := left.value(candidate.sides[job.Left].cells[match[job.Left]])
				r, _ := right.value(candidate.sides[job.Right].cells[match[job.Right]])
				if l.Cmp(r) == 0 {
					agreed++
				}
			}
			if agreed > most {
				most, a.notations, a.ambiguous = agreed, [2]notation{left.notation, right.notation}, false
			} else if agreed == most && !a.plain() {
				a.ambiguous = true
			}
		}
	}
	return a
}

func (a *amount) plain() bool { return a.notations == [2]notation{} }

// fitsSummary reports whether a summary, which takes one strict spelling, can read the amount.
func (a *amount) fitsSummary(comma bool) bool {
	return !a.ambiguous && !a.numbers.gaps && a.notations == [2]notation{{comma: comma}, {comma: comma}}
}

// findGroup picks a column with few values, preferring the usual names, then the leftmost.
func (p *proposal) findGroup() {
	best := 0
	for _, candidate := range p.pairs {
		if candidate.isAmount() || slices.ContainsFunc(p.amounts, func(a *amount) bool { return a.pair == candidate }) {
			continue
		}
		left, right := candidate.sides[job.Left].distinct(), candidate.sides[job.Right].distinct()
		shared := 0
		for value := range left {
			if right[value] {
				shared++
			}
		}
		groups := max(len(left), len(right))
		if shared < 2 || 2*shared < groups || groups > maxGroups || 3*groups > 2*len(candidate.sides[job.Left].cells) {
			continue
		}
		merit := 1
		if candidate.mentions(groupWords) {
			merit += 4
		}
		if !left[""] {
			merit += 2
		}
		if groups <= maxGroups/4 {
			merit++
		}
		if merit > best {
			best, p.group = merit, candidate
		}
	}
}
