package table

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// suspectTotals looks for a totals row at the end of a table of so many records, or above a few
// lines of remarks there. With whole, the grid has every row.
func (in *Input) suspectTotals(g grid, whole bool, records int64) {
	const maxRemarks = 3
	for row := len(g.rows) - 1; row >= max(len(g.rows)-1-maxRemarks, 1); row-- {
		t := totalsTest{above: g.rows[:row], row: g.rows[row], whole: whole}
		if reason := t.evidence(func(slot int) string { return in.Columns[g.columns[slot]] }); reason != "" {
			p := g.places[row]
			in.Suspect(sdk.Suspicion{
				Kind:     "totals_row",
				Evidence: "the row " + in.place(in.schema.HeaderRecords+p.number+1, p.line) + " looks like a total, but is read as data: " + reason,
				Fix:      []sdk.Setting{{Name: "skip-footer", Value: strconv.FormatInt(int64(in.SkipFooter)+records-p.number, 10)}},
			})
			return
		}
		if !slices.ContainsFunc(t.row, isBlankCell) {
			return
		}
	}
}

// A totalsTest weighs one row against those above it.
type totalsTest struct {
	above [][][]byte
	row   [][]byte
	whole bool
}

func isBlankCell(cell []byte) bool { return len(text.Trim(cell)) == 0 }

// evidence is empty unless two signs agree, since small round numbers often add up by chance.
func (t totalsTest) evidence(name func(slot int) string) string {
	const manyRows = 5
	numbers, sums, summed := 0, 0, 0
	for slot, cell := range t.row {
		if !classOf(cell).isNumber() {
			continue
		}
		if numbers++; t.whole && t.isSum(slot) {
			sums, summed = sums+1, slot
		}
	}
	if numbers == 0 {
		return ""
	}
	label, plain := t.label()
	unkeyed := t.lacksKey()
	switch {
	case sums > 0 && (label != nil || unkeyed || len(t.above) >= manyRows):
		return fmt.Sprintf("its %s in %.40q is the sum of the rows above", text.Quote(t.row[summed]), name(summed))
	case label != nil && (plain || unkeyed):
		return "it is labelled " + text.Quote(label)
	case !t.whole && unkeyed && len(t.above) >= manyRows && t.hasOnlyNumbers():
		return "it holds only numbers, and is blank where the rows above are not"
	}
	return ""
}

// isSum reports whether the cell is the sum of at least two above it, and not 0. Rows numbered 1, 2
// and 3 are not.
func (t totalsTest) isSum(slot int) bool {
	if string(t.row[slot]) == strconv.Itoa(len(t.above)+1) {
		return false
	}
	for _, n := range numberNotations() {
		if total, err := n.Parse(t.row[slot]); err == nil && !total.IsZero() {
			if sum, terms, ok := t.sum(slot, n); ok {
				return terms > 1 && sum.Round(total.Scale()).Cmp(total) == 0
			}
		}
	}
	return false
}

func (t totalsTest) sum(slot int, n notation.Notation) (sum decimal.Decimal, terms int, ok bool) {
	for _, row := range t.above {
		if isBlankCell(row[slot]) {
			continue
		}
		value, err := n.Parse(row[slot])
		if err != nil {
			return sum, 0, false
		}
		if sum = sum.Add(value); !value.IsZero() {
			terms++
		}
	}
	return sum, terms, true
}

// label returns a short cell with a word for a total, unless a row above has the same.
func (t totalsTest) label() (label []byte, plain bool) {
	for slot, cell := range t.row {
		if named, plain := text.NamesTotal(cell); named &&
			!slices.ContainsFunc(t.above, func(row [][]byte) bool { return string(row[slot]) == string(cell) }) {
			return cell, plain
		}
	}
	return nil, false
}

// lacksKey reports whether the first column that the rows above always fill is blank in the row, or
// holds words under numbers or dates.
func (t totalsTest) lacksKey() bool {
	for slot, cell := range t.row {
		if !slices.ContainsFunc(t.above, func(row [][]byte) bool { return isBlankCell(row[slot]) }) {
			c := classOf(cell)
			return c == blankClass || c == textClass && classIn(t.above, slot) > textClass
		}
	}
	return false
}

func (t totalsTest) hasOnlyNumbers() bool {
	return !slices.ContainsFunc(t.row, func(cell []byte) bool { return !isBlankCell(cell) && !classOf(cell).isNumber() })
}
