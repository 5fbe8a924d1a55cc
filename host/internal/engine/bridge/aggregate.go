package bridge

import (
	"encoding/binary"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/rule"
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

// An aggregate is what some of the rows add to one bridge. Aggregates merge in any order.
type aggregate struct {
	terms         [terms]total
	increases     decimal.Decimal
	contributions int64
	blanks, noise [2]int64
	currencies    notation.Currencies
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

func (a *aggregate) addToTotal(side int, amount rule.Amount) {
	a.terms[before+term(side)].add(amount.Value)
	if a.currencies.Add(amount.Currency); amount.Blank {
		a.blanks[side]++
	}
}

// add enters an amount in a term, and reports whether it is a contribution.
func (a *aggregate) add(t term, amount decimal.Decimal) bool {
	if a.terms[t].add(amount); amount.IsZero() {
		return false
	}
	if a.contributions++; amount.Sign() > 0 {
		a.increases = a.increases.Add(amount)
	}
	return true
}

func (a *aggregate) mayList(amount decimal.Decimal, top int) bool {
	return top > 0 && amount.Abs().Cmp(a.floor) >= 0
}

func (a *aggregate) closes() bool {
	sum := a.terms[before].amount
	for _, t := range a.terms[added:] {
		sum = sum.Add(t.amount)
	}
	return sum.Cmp(a.terms[after].amount) == 0
}

func (a *aggregate) counters() [5]*int64 {
	return [...]*int64{&a.contributions, &a.blanks[0], &a.blanks[1], &a.noise[0], &a.noise[1]}
}

// append stores all but the contributions.
func (a *aggregate) append(dst []byte) []byte {
	for _, t := range a.terms {
		if dst = binary.AppendUvarint(dst, uint64(t.rows)); t.rows > 0 {
			dst = t.amount.Append(dst)
		}
	}
	for _, n := range a.counters() {
		dst = binary.AppendUvarint(dst, uint64(*n))
	}
	for _, mark := range a.currencies {
		dst = binary.AppendUvarint(dst, uint64(mark))
	}
	return a.increases.Append(dst)
}

// merge adds a stored aggregate.
func (a *aggregate) merge(d decoder) {
	for i := range a.terms {
		if rows := d.number(); rows > 0 {
			a.terms[i] = total{a.terms[i].amount.Add(d.amount()), a.terms[i].rows + rows}
		}
	}
	for _, n := range a.counters() {
		*n += d.number()
	}
	for range a.currencies {
		a.currencies.Add(notation.Currency(d.number()))
	}
	a.increases = a.increases.Add(d.amount())
}

// A decoder is what remains of a stored value.
type decoder []byte

func (d *decoder) number() int64 {
	n, size := binary.Uvarint(*d)
	*d = (*d)[size:]
	return int64(n)
}

func (d *decoder) amount() (amount decimal.Decimal) {
	amount, *d = decimal.Decode(*d)
	return amount
}
