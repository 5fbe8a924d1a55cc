package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/sdk"
)

const (
	maxAmounts = 8
	maxGroups  = 100
)

// An amount is a column of numbers that are no code.
type amount struct {
	*pair
	notations [2]notation.Notation
	// ambiguous says that the sample cannot tell a decimal comma from a thousands separator.
	ambiguous bool
	// rewritten says that some matched rows have one value in two spellings.
	rewritten bool
	summed    bool
}

func (p *proposal) findAmounts() {
	for _, candidate := range p.pairs {
		if candidate.numbers != nil && !candidate.isCode() && !p.inKey(candidate) {
			p.amounts = append(p.amounts, p.read(candidate))
		}
	}
	rank := func(a *amount) int {
		return slices.Index([]bool{a.mentions(amountWords), a.isAmount(), true}, true)
	}
	slices.SortStableFunc(p.amounts, func(a, b *amount) int { return cmp.Compare(rank(a), rank(b)) })
	room := maxAmounts
	for _, a := range p.amounts {
		summable := a.isAmount() && (a.mentions(amountWords) || !a.mentions(measureWords)) || a.isPlainQuantity()
		if a.summed = summable && room > 0 && !a.ambiguous && a.numbers.currencies.Err() == nil; a.summed {
			room--
		}
	}
}

// read picks the notations under which the most matched rows agree.
func (p *proposal) read(candidate *pair) *amount {
	var matches [][2]int
	if p.key != nil {
		matches = evenly(p.key.matches, probeRows)
	}
	a, most := &amount{pair: candidate}, -1
	for _, left := range candidate.numbers.notations[job.Left] {
		for _, right := range candidate.numbers.notations[job.Right] {
			agreed, rewritten := 0, false
			for _, match := range matches {
				leftCell, rightCell := candidate.sides[job.Left].cells[match[job.Left]], candidate.sides[job.Right].cells[match[job.Right]]
				l, _, leftFilled := valueOf(left, leftCell)
				r, _, rightFilled := valueOf(right, rightCell)
				if l.Cmp(r) == 0 {
					agreed, rewritten = agreed+1, rewritten || leftFilled && rightFilled && strings.TrimSpace(leftCell) != strings.TrimSpace(rightCell)
				}
			}
			if agreed > most {
				most, a.notations, a.ambiguous, a.rewritten = agreed, [2]notation.Notation{left, right}, false, rewritten
			} else if agreed == most && !a.plain() {
				a.ambiguous = true
			}
		}
	}
	return a
}

func (a *amount) plain() bool { return a.notations == [2]notation.Notation{} }

func (a *amount) settings() []sdk.Setting {
	switch {
	case a.plain() && a.rewritten:
		return []sdk.Setting{{Name: "numeric"}}
	case !a.summed && !a.isAmount() && !a.rewritten: // such as small codes, with a dash for none
		return nil
	}
	return bySide(a.notations, notation.Notation.Settings)
}

// findGroup picks a column with few values, preferring the usual names, then the leftmost.
func (p *proposal) findGroup() {
	best := 0
	for _, candidate := range p.pairs {
		if candidate.isAmount() || slices.ContainsFunc(p.amounts, func(a *amount) bool { return a.pair == candidate && a.summed }) {
			continue
		}
		cells := [2][]string{candidate.sides[job.Left].cells, candidate.sides[job.Right].cells}
		left, shared := distinct(cells[job.Left]), sharedValues(cells)
		groups := max(len(left), len(distinct(cells[job.Right])))
		if shared < 2 || 2*shared < groups || groups > maxGroups || 3*groups > 2*len(candidate.sides[job.Left].cells) {
			continue
		}
		rating := 1
		if candidate.mentions(groupWords) {
			rating += 4
		}
		if !left[""] {
			rating += 2
		}
		if groups <= maxGroups/4 {
			rating++
		}
		if rating > best {
			best, p.group = rating, candidate
		}
	}
}
