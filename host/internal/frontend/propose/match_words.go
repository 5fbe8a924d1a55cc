package propose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/value/notation"
)

const (
	referenceWords = "reference ref invoice inv cheque check document doc voucher num number no beleg belegfeld referenz"
	textWords      = "text description memo narrative details particulars name payee party customer supplier counterparty verwendungszweck buchungstext libellé"
	// maxWordColumns bounds the columns of each side that are tried against the other's.
	maxWordColumns = 24
)

// A wordColumn is a column that may hold references or texts.
type wordColumn struct {
	*column
	// codes has the letters and digits of each cell that looks like an identifier, and quoted has
	// those of every word or two in a row that hold a digit. words has the others.
	codes, quoted, words map[string]bool
}

func newWordColumn(c *column) *wordColumn {
	const leastCode, mostCodeWords, leastWord = 3, 3, 4
	w := &wordColumn{c, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for cell := range distinct(c.cells) {
		words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		hasDigit := func(word string) bool { return strings.ContainsAny(word, "0123456789") }
		if code := strings.Join(words, ""); len(words) <= mostCodeWords && len(code) >= leastCode && hasDigit(code) {
			w.codes[strings.TrimLeft(code, "0")] = true
		}
		for i, word := range words {
			if !hasDigit(word) {
				w.words[word] = len(word) >= leastWord
				continue
			}
			for from := max(i+1-mostCodeWords, 0); from <= i; from++ {
				w.quoted[strings.TrimLeft(strings.Join(words[from:i+1], ""), "0")] = true
			}
		}
	}
	return w
}

func overlap(a, b map[string]bool) (shared int) {
	for key, counts := range a {
		if counts && b[key] {
			shared++
		}
	}
	return shared
}

// findWords takes as references the identifiers that the other side quotes most, and as texts the
// columns that have most in common with it. Where the rows say nothing, names decide.
func (p *matchProposal) findWords() {
	var columns [2][]*wordColumn
	for side := range columns {
		for _, c := range p.columns[side] {
			isMoney := hasFractions(c) && !c.mentions(referenceWords) && len(notation.Fitting(c.cells)) > 0
			if c.free() && !isMoney && len(columns[side]) < maxWordColumns {
				columns[side] = append(columns[side], newWordColumn(c))
			}
		}
	}
	var references [2]*wordColumn
	for side := range columns {
		references[side] = best(columns[side], func(c *wordColumn) []int {
			quoted := 0
			for _, other := range columns[1-side] {
				quoted = max(quoted, overlap(c.codes, other.quoted))
			}
			if isProse := 2*len(c.codes) < len(distinct(c.cells))-1 || c.mentions(textWords); isProse && !c.mentions(referenceWords) {
				return nil
			}
			return []int{quoted, ranks(fold(c.name) == "reference", c.mentions(referenceWords))}
		})
	}
	for side := range columns {
		text := best(columns[side], func(c *wordColumn) []int {
			if c == references[side] {
				return nil
			}
			shared := 0
			for _, other := range columns[1-side] {
				shared = max(shared, overlap(c.words, other.words))
			}
			if other := references[1-side]; other != nil {
				shared += 2 * overlap(other.codes, c.quoted)
			}
			return []int{shared, ranks(fold(c.name) == "text", c.mentions(textWords)), len(c.words)}
		})
		if text != nil {
			p.texts[side] = text.column
		}
		if references[side] != nil {
			p.references[side] = references[side].column
		}
	}
}

// ranks counts the conditions that hold.
func ranks(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// best returns the first column with the highest score, or nil if none scores anything.
func best(columns []*wordColumn, score func(*wordColumn) []int) (found *wordColumn) {
	highest := []int{0, 0, 0}
	for _, c := range columns {
		if s := score(c); slices.Compare(s, highest) > 0 {
			found, highest = c, s
		}
	}
	return found
}
