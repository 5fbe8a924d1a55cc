package bridge

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

type contribution struct {
	term    term
	amount  decimal.Decimal
	rows    [2]int64 // 0 for an absent side
	amounts [2]decimal.Decimal
	stated  [2]bool  // neither absent nor blank
	cells   []string // the key, and then those shown beside it
}

// greatestFirst breaks ties by input order, the left side's rows first.
func greatestFirst(a, b contribution) int {
	return cmp.Or(b.amount.Abs().Cmp(a.amount.Abs()), cmp.Compare(uint64(a.rows[0]-1), uint64(b.rows[0]-1)), cmp.Compare(a.rows[1], b.rows[1]))
}

// append stores the contribution in bytes that sort as greatestFirst does.
func (c *contribution) append(dst []byte) []byte {
	dst = appendMagnitude(dst, c.amount)
	dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(c.rows[0]-1)), uint64(c.rows[1]))
	dst = c.amount.Append(append(dst, byte(c.term)))
	for side, stated := range c.stated {
		if stated {
			dst = c.amounts[side].Append(append(dst, 1))
		} else {
			dst = append(dst, 0)
		}
	}
	for _, cell := range c.cells {
		dst = append(binary.AppendUvarint(dst, uint64(len(cell))), cell...)
	}
	return dst
}

const (
	exponentBytes = 2
	digitsEnd     = 0xFF
)

// appendMagnitude appends the place of an amount's first digit and then its digits, all inverted
// so that the greater sorts first.
func appendMagnitude(dst []byte, amount decimal.Decimal) []byte {
	var buffer [40]byte
	text := amount.Abs().AppendString(buffer[:0])
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	digits := bytes.TrimLeft(append(whole, fraction...), "0")
	dst = binary.BigEndian.AppendUint16(dst, uint16(math.MaxInt16-(len(digits)-len(fraction))))
	for _, digit := range bytes.TrimRight(digits, "0") {
		dst = append(dst, '9'-digit)
	}
	return append(dst, digitsEnd)
}

func (c *contribution) decode(d decoder) {
	_, d, _ = bytes.Cut(d[exponentBytes:], []byte{digitsEnd})
	c.rows, d = [2]int64{int64(binary.BigEndian.Uint64(d)) + 1, int64(binary.BigEndian.Uint64(d[8:]))}, d[16:]
	c.term = term(d.number())
	c.amount = d.amount()
	for side := range c.stated {
		if c.stated[side] = d.number() == 1; c.stated[side] {
			c.amounts[side] = d.amount()
		}
	}
	for c.cells = nil; len(d) > 0; {
		var cell []byte
		cell, d = pack.Cut(d)
		c.cells = append(c.cells, string(cell))
	}
}
