package propose

import (
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
)

// valueOf reads a cell in a notation that fits its column, where any other cell is a blank.
func valueOf(n notation.Notation, cell string) (value decimal.Decimal, currency notation.Currency, filled bool) {
	value, currency, err := n.Read([]byte(strings.TrimSpace(cell)))
	return value, currency, err == nil
}

// numbers describes a pair of columns that hold nothing else.
type numbers struct {
	notations  [2][]notation.Notation
	currencies notation.Currencies
	// formatted says that some have a fraction, a sign or a separator, which codes lack.
	formatted bool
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
		if n.notations[side] = notation.Fitting(c.cells); len(n.notations[side]) == 0 {
			return nil
		}
		for _, cell := range c.cells {
			text := strings.TrimSpace(cell)
			_, currency, filled := valueOf(n.notations[side][0], cell)
			if n.gaps = n.gaps || !filled || text != cell; !filled {
				continue
			}
			n.currencies.Add(currency)
			plain := strings.Trim(text, "0123456789") == ""
			n.formatted = n.formatted || !plain && text != "-"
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
	return p.numbers != nil && !p.isCode() && (p.numbers.formatted || p.mentions(amountWords) && !p.mentions(measureWords))
}

// isPlainQuantity reports whole numbers that may be amounts, though nothing says so.
func (p *pair) isPlainQuantity() bool {
	return p.numbers != nil && !p.isCode() && !p.isAmount() && !p.numbers.evenWidth && !p.numbers.years && !p.mentions(measureWords+" "+groupWords)
}
