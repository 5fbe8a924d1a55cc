package rowdiff

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A summedColumn is one that either side sums. On both sides, rows that leave the first sort have
// its amount in plain digits, and after their other cells one more with its currency mark.
type summedColumn struct {
	cell   int
	sides  [2]bool
	source Column // with the rules that read it before then
}

// A rowSum combines the rows of one key on one side.
type rowSum struct {
	rows   int64
	first  storedRow
	totals []columnSum
}

type columnSum struct {
	value      decimal.Decimal
	stated     bool // some amount was not blank
	currencies notation.Currencies
}

// combine adds a row to its key's sum. On a side that sums nothing, each row is a sum of its own.
func (r *resolver) combine(key *openKey, side int, row storedRow) error {
	if side == job.Right {
		if err := r.closeSum(key, job.Left); err != nil {
			return err
		}
	}
	s := &key.sums[side]
	if s.rows++; s.rows == 1 {
		s.first = storedRow{row.number, append(s.first.cells[:0], row.cells...)}
		s.totals = append(s.totals[:0], make([]columnSum, len(r.sums))...)
	}
	cells := r.match.Cells[side][:len(r.stored[side])]
	pack.Split(cells, row.cells)
	for i := range r.sums {
		sum, total := &r.sums[i], &s.totals[i]
		if s.rows > 1 && !sum.sides[side] {
			continue
		}
		amount, err := sum.source.rule.Side(side).Amount(cells[sum.cell])
		if err != nil {
			return err
		}
		total.value, total.stated = total.value.Add(amount.Value), total.stated || !amount.Blank
		total.currencies.Add(amount.Currency)
		if err := total.currencies.Err(); err != nil {
			r.tally.fail(&fault{Side: side, Row: row.number, Message: fmt.Sprintf("%s, row %d, column %q, summed with row %d: %v",
				r.inputs[side].Name(), r.RowNumber(side, row.number), sum.source.Name[side], r.RowNumber(side, s.first.number), err)})
		}
	}
	if len(r.shapes[side].SumDuplicates) == 0 {
		return r.closeSum(key, side)
	}
	return nil
}

// closeSum passes on the combined row, if there is one and it is not dropped.
func (r *resolver) closeSum(key *openKey, side int) error {
	s := &key.sums[side]
	rows, zero := s.rows, r.shapes[side].DropZero
	if s.rows = 0; rows == 0 {
		return nil
	}
	for i, sum := range r.sums {
		zero = zero && (!sum.sides[side] || s.totals[i].value.IsZero())
	}
	if t := &r.tally.Sides[side]; r.groupingOf(key.identity) == 0 && zero {
		t.Dropped += rows
	} else if r.groupingOf(key.identity) == 0 {
		t.Combined += rows - 1
	}
	if zero {
		return nil
	}
	cells, stored, texts := r.match.Cells[side], len(r.stored[side]), slices.Grow(r.texts[:0], 1)
	pack.Split(cells[:stored], s.first.cells)
	for i, total := range s.totals {
		start := len(texts)
		if total.stated {
			texts = total.value.AppendString(texts)
		}
		end := len(texts)
		if total.currencies[0] != 0 {
			texts = binary.BigEndian.AppendUint64(texts, uint64(total.currencies[0]))
		}
		cells[r.sums[i].cell], cells[stored+i] = texts[start:end], texts[end:]
	}
	r.texts, r.combined = texts, pack.Join(r.combined[:0], cells)
	return r.admit(key, side, storedRow{s.first.number, r.combined})
}

// Amount reads a carried cell of a match as an amount.
func (l *layout) Amount(m *Match, side, cell int) (rule.Amount, error) {
	amount, err := l.columns[cell].rule.Side(side).Amount(m.Cells[side][cell])
	for i := range l.sums {
		if l.sums[i].cell == cell {
			amount.Currency = l.currency(m, side, i)
		}
	}
	return amount, err
}

func (l *layout) currency(m *Match, side, sum int) notation.Currency {
	if mark := m.Cells[side][len(l.stored[side])+sum]; len(mark) > 0 {
		return notation.Currency(binary.BigEndian.Uint64(mark))
	}
	return 0
}

// compareSums lists the summed columns in which the loaded pair differs. Amounts in two currencies
// get their marks back, so that the report shows why.
func (c *comparer) compareSums(left, right *storedRow) {
	c.mismatches = c.mismatches[:0]
	cells := &c.match.Cells
	for i := range c.sums {
		column := c.sums[i].cell
		if column >= c.compared {
			continue
		}
		if !c.currency(&c.match, job.Left, i).Conflicts(c.currency(&c.match, job.Right, i)) {
			c.compareCell(column, orZero(cells[job.Left][column]), orZero(cells[job.Right][column]))
			continue
		}
		c.mismatch(column)
		for side, row := range [...]*storedRow{left, right} {
			cells[side][column] = fmt.Appendf(nil, "%s %s", cells[side][column], c.currency(&c.match, side, i))
			row.cells = pack.Join(nil, cells[side])
		}
	}
}

// orZero reads a sum of blanks as a bridge does.
func orZero(sum []byte) []byte {
	if len(sum) == 0 {
		return []byte("0")
	}
	return sum
}
