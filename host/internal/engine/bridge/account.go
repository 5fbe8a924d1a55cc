package bridge

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/host/internal/value/decimal"
)

type term int

// A side's total is before plus the side.
const (
	before term = iota
	after
	added
	removed
	changed
	moved
	duplicates
	terms
)

func (t term) String() string {
	return [terms]string{"before", "after", "added", "removed", "changed", "moved", "duplicates"}[t]
}

// An account is what some of the rows add to one bridge. Accounts merge in any order.
type account struct {
	terms     [terms]total
	increases decimal.Decimal
	blanks    [2]int64
	// top has at least the greatest contributions. One smaller than floor cannot be among them.
	top   []contribution
	floor decimal.Decimal
}

type total struct {
	amount decimal.Decimal
	rows   int64
}

func (t *total) add(amount decimal.Decimal) {
	t.amount = t.amount.Add(amount)
	t.rows++
}

type contribution struct {
	term    term
	amount  decimal.Decimal
	key     []string
	rows    [2]int64 // 0 for an absent side
	amounts [2]decimal.Decimal
	stated  [2]bool // neither absent nor blank
}

// greatestFirst breaks ties by input order, the left side's rows first.
func greatestFirst(a, b contribution) int {
	return cmp.Or(b.amount.Abs().Cmp(a.amount.Abs()), cmp.Compare(uint64(a.rows[0]-1), uint64(b.rows[0]-1)), cmp.Compare(a.rows[1], b.rows[1]))
}

// trim keeps the n greatest contributions, in order.
func (a *account) trim(n int) {
	slices.SortFunc(a.top, greatestFirst)
	if 0 < n && n <= len(a.top) {
		a.top, a.floor = a.top[:n], a.top[n-1].amount.Abs()
	}
}

// append stores the account.
func (a *account) append(dst []byte) []byte {
	number := func(n int64) { dst = binary.AppendUvarint(dst, uint64(n)) }
	for _, t := range a.terms {
		if number(t.rows); t.rows > 0 {
			dst = t.amount.Append(dst)
		}
	}
	dst = a.increases.Append(dst)
	number(a.blanks[0])
	number(a.blanks[1])
	number(int64(len(a.top)))
	for _, c := range a.top {
		number(int64(c.term))
		dst = c.amount.Append(dst)
		for side, stated := range c.stated {
			number(c.rows[side])
			if dst = append(dst, 0); stated {
				dst[len(dst)-1] = 1
				dst = c.amounts[side].Append(dst)
			}
		}
		number(int64(len(c.key)))
		for _, field := range c.key {
			number(int64(len(field)))
			dst = append(dst, field...)
		}
	}
	return dst
}

// merge adds a stored account.
func (a *account) merge(stored []byte, top int) {
	number := func() int64 {
		n, size := binary.Uvarint(stored)
		stored = stored[size:]
		return int64(n)
	}
	amount := func() (d decimal.Decimal) {
		d, stored = decimal.Decode(stored)
		return d
	}
	for i := range a.terms {
		if rows := number(); rows > 0 {
			a.terms[i] = total{a.terms[i].amount.Add(amount()), a.terms[i].rows + rows}
		}
	}
	a.increases = a.increases.Add(amount())
	a.blanks[0] += number()
	a.blanks[1] += number()
	for range number() {
		c := contribution{term: term(number()), amount: amount()}
		for side := range c.rows {
			c.rows[side] = number()
			if c.stated[side] = number() == 1; c.stated[side] {
				c.amounts[side] = amount()
			}
		}
		for range number() {
			length := number()
			c.key, stored = append(c.key, string(stored[:length])), stored[length:]
		}
		a.top = append(a.top, c)
	}
	if len(a.top)/2 > top {
		a.trim(top)
	}
}
