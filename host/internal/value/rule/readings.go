package rule

import (
	"bytes"
	"math/bits"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

const maxReadings = max(datetime.NumCommon, len(notation.Common))

// readings records how two cells fare under each of the common notations, or each of the common
// layouts. Reading 0 is whatever the rule already says of that side.
type readings struct {
	// Readable has a bit for each reading that fits that side's cell.
	Readable [2]uint32
	// Agreeing has, for each left reading, a bit for each right one that gives the same value.
	Agreeing [maxReadings]uint32
}

// A choice is one reading for each side.
type choice [2]int

func (r *readings) agree(c choice) bool { return r.Agreeing[c[job.Left]]>>c[job.Right]&1 != 0 }

func (r *readings) cover(c choice) bool {
	return r.Readable[job.Left]>>c[job.Left]&(r.Readable[job.Right]>>c[job.Right])&1 != 0
}

// pair fills in Agreeing, and reports whether any choice makes the cells agree.
func (r *readings) pair(same func(left, right int) bool) (found bool) {
	for lefts := r.Readable[job.Left]; lefts != 0; lefts &= lefts - 1 {
		for rights := r.Readable[job.Right]; rights != 0; rights &= rights - 1 {
			if i, j := bits.TrailingZeros32(lefts), bits.TrailingZeros32(rights); same(i, j) {
				r.Agreeing[i] |= 1 << j
				found = true
			}
		}
	}
	return found
}

// tryNotations returns the kind of spelling by which two cells are one number, or 0.
func (r *readings) tryNotations(rule *Rule, left, right []byte) kinds {
	var plain notation.Notation
	if rule.sides[job.Left].notation == plain && rule.sides[job.Right].notation == plain && r.tryPlain(left, right) {
		return numberSpelling
	}
	var values [2][len(notation.Common)]Amount
	for side, cell := range [...][]byte{left, right} {
		stated := rule.sides[side].notation
		for i, n := range &notation.Common {
			if i == 0 {
				n = stated
			}
			if value, currency, err := n.Read(cell); err == nil && n.Extends(stated) {
				values[side][i] = Amount{Value: value, Currency: currency}
				r.Readable[side] |= 1 << i
			}
		}
	}
	kind := accountingSpelling
	if !r.pair(func(i, j int) bool {
		a, b := &values[job.Left][i], &values[job.Right][j]
		same := a.Value.Cmp(b.Value) == 0 && !a.Currency.Conflicts(b.Currency)
		if same && max(i, j) < notation.FirstAccounting {
			kind = numberSpelling
		}
		return same
	}) {
		return 0
	}
	return kind
}

// tryPlain settles the commonest case, 1.50 against 1.5, without reading it in every notation.
func (r *readings) tryPlain(left, right []byte) bool {
	a, leftErr := decimal.Parse(left)
	b, rightErr := decimal.Parse(right)
	if leftErr != nil || rightErr != nil || a.Cmp(b) != 0 {
		return false
	}
	for side, cell := range [...][]byte{left, right} {
		whole := bytes.IndexByte(cell, '.') < 0
		for i, n := range &notation.Common {
			if whole || n.DecimalMark() == '.' {
				r.Readable[side] |= 1 << i
			}
		}
	}
	for i := range notation.Common {
		r.Agreeing[i] = r.Readable[job.Left] >> i & 1 * r.Readable[job.Right]
	}
	return true
}

// isBareISO reports whether a cell has the shape of 2024-01-02, which is its date's only such spelling.
func isBareISO(cell []byte) bool { return len(cell) == 10 && cell[4] == '-' && cell[7] == '-' }

func (r *readings) tryLayouts(rule *Rule, left, right []byte) bool {
	if isBareISO(left) && isBareISO(right) {
		return false
	}
	var values [2][datetime.NumCommon]datetime.Time
	*r = readings{}
	for side, cell := range [...][]byte{left, right} {
		reader := &rule.sides[side]
		var ok bool
		if values[side][0], ok = reader.time(cell); ok {
			r.Readable[side] = 1
			continue
		}
		for i := 1; i < datetime.NumCommon; i++ {
			t, ok := datetime.Common()[i].ReadStrictly(cell)
			if ok && reader.zone != nil {
				t, ok = t.In(reader.zone)
			}
			if values[side][i] = t; ok {
				r.Readable[side] |= 1 << i
			}
		}
	}
	return r.pair(func(i, j int) bool { return values[job.Left][i].Equal(values[job.Right][j]) })
}

// bestChoice returns the readings that account for most pairs, the simplest on a tie.
func bestChoice(spellings counts[spelling]) choice {
	var totals [maxReadings][maxReadings]int64
	for s, n := range spellings {
		for i, rights := range s.Readings.Agreeing {
			for ; rights != 0; rights &= rights - 1 {
				totals[i][bits.TrailingZeros32(rights)] += n
			}
		}
	}
	var best choice
	for i := range totals {
		for j, total := range totals[i] {
			if total > totals[best[job.Left]][best[job.Right]] {
				best = choice{i, j}
			}
		}
	}
	return best
}

// settings returns those that make choice c, among layouts for dateSpelling and else among notations.
func (c choice) settings(family kinds) []sdk.Setting {
	var settings []sdk.Setting
	for side, i := range c {
		switch {
		case i == 0:
		case family == dateSpelling:
			settings = append(settings, sdk.Setting{Name: "date-layout", Value: datetime.Common()[i].Name(), Side: sideNames[side]})
		default:
			settings = append(settings, notation.Common[i].Settings(sideNames[side])...)
		}
	}
	switch {
	case settings != nil:
		return settings
	case family == dateSpelling:
		return []sdk.Setting{{Name: "date-layout", Value: datetime.Common()[0].Name()}}
	}
	return []sdk.Setting{{Name: "numeric"}}
}

// sameDigits cheaply rules out most pairs that are not one number: it compares their significant
// digits, ignoring marks and any exponent.
func sameDigits(a, b []byte) bool {
	a, b = skipLetters(a), skipLetters(b)
	if len(a) == 0 || len(b) == 0 {
		return false
	}
	for {
		var x, y byte
		x, a = nextNonZero(a)
		y, b = nextNonZero(b)
		if x != y || x == 0 {
			return x == y
		}
	}
}

// skipLetters passes over what may be the letters of a currency, and returns nil if there are more.
func skipLetters(cell []byte) []byte {
	const most = len("-(USD")
	for i, c := range cell {
		if text.IsDigit(c) {
			return cell[i:]
		} else if i >= most && text.IsLetter(c) {
			return nil
		}
	}
	if len(cell) > 0 && text.IsLetter(cell[len(cell)-1]) {
		return nil
	}
	return cell
}

func nextNonZero(cell []byte) (digit byte, rest []byte) {
	for i, c := range cell {
		if c-'1' < 9 {
			return c, cell[i+1:]
		} else if text.IsLetter(c) {
			break
		}
	}
	return 0, nil
}
