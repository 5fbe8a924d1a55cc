package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	regions    = strings.Fields("north south east west central coast islands")
	channels   = strings.Fields("web store phone partner marketplace")
	currencies = strings.Fields("USD EUR GBP JPY CHF CAD")
	statuses   = strings.Fields("posted pending cleared reversed held")
	firms      = strings.Fields("Alder Birchwood Cedar Dogwood Elm Fir Hawthorn Juniper Larch Maple Oak")
	forms      = strings.Fields("Ltd Inc GmbH Partners Holdings")
	words      = strings.Fields("invoice refund fee transfer payroll rent interest tax freight credit accrual")
)

const wideColumns = 200

// columns names the cells that appendRow writes.
func (d data) columns() []string {
	names := strings.Fields("id category day channel amount price")
	if d.ledger {
		names = strings.Fields("account entry posted currency amount balance status counterparty memo reference")
	}
	for d.wide && len(names) < wideColumns {
		names = append(names, fmt.Sprint("extra", len(names)+1))
	}
	return names
}

// appendRow appends a row as plain CSV, without its line ending.
func (d data) appendRow(b []byte, row int, e edits) []byte {
	r := newRNG(streamCells, row)
	if d.ledger {
		b = d.appendEntry(b, row, r, e)
	} else {
		b = d.appendSale(b, row, r, e)
	}
	if !d.wide {
		return b
	}
	for column := strings.Count(string(b), ",") + 1; column < wideColumns; column++ {
		if b = append(b, ','); column%2 == 0 {
			b = appendCents(b, randomCents(r))
		} else {
			b = append(b, r.pick(words)...)
		}
	}
	return b
}

func (d data) appendSale(b []byte, row int, r *rng, e edits) []byte {
	groups := 100
	switch {
	case d.manyKeys:
		groups = max(d.rows/5, 1)
	case d.longKeys:
		groups = 10_000
	}
	group := r.below(groups)
	b = append(strconv.AppendInt(b, int64(row)+1, 10), ',')
	if d.longKeys {
		b = appendDigest(b, group)
	} else {
		b = strconv.AppendInt(appendAll(b, regions[group%len(regions)], "-"), int64(group), 10)
	}
	b = appendDate(append(b, ','), r)
	b = appendAll(b, ",", channels[(r.below(len(channels))+e.bump(0))%len(channels)], ",")
	if d.floats {
		b = strconv.AppendFloat(b, (r.fraction()-0.1)*math.Pow10(r.below(7))+float64(e.bump(1)), 'g', 17, 64)
		return strconv.AppendFloat(append(b, ','), r.fraction()*math.Pow10(r.below(25)-12+e.bump(2)), 'e', 16, 64)
	}
	b = appendCents(b, randomCents(r)+137*e.bump(1))
	return appendCents(append(b, ','), 1+r.below(50_000)+25*e.bump(2))
}

func (d data) appendEntry(b []byte, row int, r *rng, e edits) []byte {
	// Both are prime, so every account comes once for each entry number, and neither key column
	// is unique alone.
	const accounts, stride = 50_021, 7_919
	if account := row % accounts * stride % accounts; d.longKeys {
		b = appendDigest(b, account)
	} else {
		b = appendPadded(append(b, "AC"...), account, 7)
	}
	b = strconv.AppendInt(append(b, ','), int64(row/accounts)+1, 10)
	b = appendDate(append(b, ','), r)
	b = appendAll(b, ",", r.pick(currencies), ",")
	b = appendCents(b, randomCents(r)+137*e.bump(0))
	b = appendCents(append(b, ','), r.below(100_000_000))
	b = appendAll(b, ",", statuses[(r.below(len(statuses))+e.bump(1))%len(statuses)], ",")
	if firm, form := r.pick(firms), r.pick(forms); d.prose && r.below(2) == 0 {
		b = appendAll(b, `"`, firm, ", ", form, `",`)
	} else {
		b = appendAll(b, firm, " ", form, ",")
	}
	b = d.appendMemo(b, r, e.bump(2))
	return appendPadded(append(b, ",R"...), r.below(1_000_000_000), 9)
}

func (d data) appendMemo(b []byte, r *rng, bump int) []byte {
	first, second := r.pick(words), words[(r.below(len(words))+bump)%len(words)]
	if d.prose {
		switch n := r.below(10); {
		case n < 4:
			return appendAll(b, `"`, first, ", ", second, `"`)
		case n < 6:
			return appendAll(b, `"`, first, ` ""`, second, `"""`)
		case n < 7:
			return appendAll(b, `"`, first, ",\n", second, `"`)
		}
	}
	return appendAll(b, first, " ", second)
}

// randomCents returns an amount of varying width. One in ten is negative.
func randomCents(r *rng) int {
	cents := r.below([]int{1_000, 10_000, 100_000, 10_000_000}[r.below(4)])
	if r.below(10) == 0 {
		return -cents
	}
	return cents
}

func appendCents(b []byte, cents int) []byte {
	if cents < 0 {
		b, cents = append(b, '-'), -cents
	}
	b = strconv.AppendInt(b, int64(cents/100), 10)
	return appendPadded(append(b, '.'), cents%100, 2)
}

func appendDate(b []byte, r *rng) []byte {
	b = appendPadded(append(b, "2025-"...), 1+r.below(12), 2)
	return appendPadded(append(b, '-'), 1+r.below(28), 2)
}

// appendDigest appends 40 hexadecimal digits that stand for n.
func appendDigest(b []byte, n int) []byte {
	r := rng(n)
	return fmt.Appendf(b, "%016x%016x%08x", r.Uint64(), r.Uint64(), uint32(r.Uint64()))
}

// appendPadded appends the last width digits of n, with leading zeros.
func appendPadded(b []byte, n, width int) []byte {
	b = append(b, make([]byte, width)...)
	for i := 1; i <= width; i++ {
		b[len(b)-i] = byte('0' + n%10)
		n /= 10
	}
	return b
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
