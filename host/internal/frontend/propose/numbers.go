package propose

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A notation is one way to spell numbers.
type notation struct {
	comma     bool
	thousands string
}

// A reading is a notation in which every cell of a column is a number or blank.
type reading struct {
	notation
	rule *rule.Rule
}

func (r reading) value(cell string) (value decimal.Decimal, filled bool) {
	value, blank, err := r.rule.Amount(job.Left, []byte(cell))
	return value, !blank && err == nil
}

// readingsOf returns those that give different values, the simplest first.
func readingsOf(cells []string) (readings []reading) {
	for _, n := range []notation{{}, {false, ","}, {true, ""}, {true, "."}, {false, "space"}, {true, "space"}, {false, "'"}} {
		r, err := rule.New(job.Rules{DecimalComma: [2]bool{n.comma}, Thousands: [2]string{n.thousands}})
		if err != nil || slices.ContainsFunc(cells, func(cell string) bool {
			_, _, err := r.Amount(job.Left, []byte(cell))
			return err != nil
		}) {
			continue
		}
		if candidate := (reading{n, r}); !slices.ContainsFunc(readings, func(earlier reading) bool { return earlier.agrees(candidate, cells) }) {
			readings = append(readings, candidate)
		}
	}
	return readings
}

func (r reading) agrees(other reading, cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		if strings.Trim(cell, "-0123456789") == "" {
			return false
		}
		a, _ := r.value(cell)
		b, _ := other.value(cell)
		return a.Cmp(b) != 0
	})
}

// numbers describes a pair of columns that hold nothing else.
type numbers struct {
	readings [2][]reading
	// dressed says that some have a fraction, a sign or a separator, which codes lack.
	dressed bool
	// padded says that some have leading zeros, and evenWidth that all have as many digits.
	padded, evenWidth bool
	// gaps says that some cells are blank or padded with spaces, which a summary does not take.
	gaps  bool
	years bool
}

func numbersOf(p *pair) *numbers {
	n := &numbers{evenWidth: true, years: true}
	width := 0
	for side, c := range p.sides {
		if n.readings[side] = readingsOf(c.cells); n.readings[side] == nil {
			return nil
		}
		for _, cell := range c.cells {
			text := strings.TrimSpace(cell)
			_, filled := n.readings[side][0].value(cell)
			if n.gaps = n.gaps || !filled || text != cell; !filled {
				continue
			}
			plain := strings.Trim(text, "0123456789") == ""
			n.dressed = n.dressed || !plain
			n.padded = n.padded || plain && len(text) > 1 && text[0] == '0'
			n.evenWidth = n.evenWidth && (width == 0 || width == len(text))
			n.years = n.years && len(text) == 4 && text >= "1800" && text <= "2200"
			width = len(text)
		}
	}
	if width == 0 {
		return nil
	}
	return n
}

// isCode reports numbers that stand for something else.
func (p *pair) isCode() bool {
	words := p.sides[job.Left].words
	counts := len(words) > 2 && words[1] == "of" // number of units
	return p.numbers.padded || p.mentions(identifierWords) && !counts
}

// isAmount reports numbers that measure something, and so never identify a row.
func (p *pair) isAmount() bool {
	return p.numbers != nil && !p.isCode() && (p.numbers.dressed || p.mentions(amountWords) && !p.mentions(measureWords))
}

// isPlainQuantity reports whole numbers that may be amounts, though nothing says so.
func (p *pair) isPlainQuantity() bool {
	return p.numbers != nil && !p.isCode() && !p.isAmount() && !p.numbers.evenWidth && !p.numbers.years && !p.mentions(measureWords+" "+groupWords)
}
