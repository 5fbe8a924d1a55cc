package rule

import (
	"bytes"
	"math/bits"
	"strings"
	"sync"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

const maxSpellings = 16

// commonPictures are the date layouts that a diagnosis tries, likeliest first.
var commonPictures = [maxSpellings]string{
	"YYYY-MM-DD", "DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "YYYY/MM/DD", "YYYYMMDD",
	"DD/MM/YY", "MM/DD/YY", "DD.MM.YY", "DD-MMM-YYYY", "DD-MMM-YY", "DD MMM YYYY", "MMM DD, YYYY", "MMM DD YYYY",
}

var commonLayouts = sync.OnceValue(func() []layout {
	layouts := make([]layout, maxSpellings)
	for i, picture := range commonPictures {
		layouts[i], _ = compileLayout(picture)
	}
	return layouts
})

// readings records how two cells fare under each of the common notations, or each of the common
// layouts. Spelling 0 is whatever the rule already says of that side.
type readings struct {
	// Readable has a bit for each spelling that reads that side's cell.
	Readable [2]uint16
	// Agreeing has, for each left spelling, a bit for each right one that gives the same value.
	Agreeing [maxSpellings]uint16
}

// A choice is one spelling for each side.
type choice [2]int

func (r *readings) agree(c choice) bool { return r.Agreeing[c[job.Left]]>>c[job.Right]&1 != 0 }

func (r *readings) cover(c choice) bool {
	return r.Readable[job.Left]>>c[job.Left]&(r.Readable[job.Right]>>c[job.Right])&1 != 0
}

// pair fills in Agreeing, and reports whether any choice makes the cells agree.
func (r *readings) pair(same func(left, right int) bool) (found bool) {
	for lefts := r.Readable[job.Left]; lefts != 0; lefts &= lefts - 1 {
		for rights := r.Readable[job.Right]; rights != 0; rights &= rights - 1 {
			if i, j := bits.TrailingZeros16(lefts), bits.TrailingZeros16(rights); same(i, j) {
				r.Agreeing[i] |= 1 << j
				found = true
			}
		}
	}
	return found
}

func (r *readings) tryNotations(rule *Rule, left, right []byte) bool {
	if rule.notations == [2]notation{} && r.tryPlain(left, right) {
		return true
	}
	var values [2][len(commonNotations)]decimal.Decimal
	for side, cell := range [...][]byte{left, right} {
		stated := rule.notations[side]
		for i, n := range commonNotations {
			if i == 0 {
				n = stated
			}
			var err error
			if values[side][i], err = n.parse(cell); err == nil && n.extends(stated) {
				r.Readable[side] |= 1 << i
			}
		}
	}
	return r.pair(func(i, j int) bool { return values[job.Left][i].Cmp(values[job.Right][j]) == 0 })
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
		for i, n := range &commonNotations {
			if whole || !n.comma {
				r.Readable[side] |= 1 << i
			}
		}
	}
	for i := range commonNotations {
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
	var values [2][maxSpellings]instant
	*r = readings{}
	for side, cell := range [...][]byte{left, right} {
		var ok bool
		if values[side][0], ok = rule.layouts[side].readOrISO(cell); ok {
			r.Readable[side] = 1
			continue
		}
		for i, l := range commonLayouts() {
			if values[side][i], ok = l.read(cell); ok {
				r.Readable[side] |= 1 << i
			}
		}
	}
	return r.pair(func(i, j int) bool { return values[job.Left][i] == values[job.Right][j] })
}

// bestChoice returns the spellings that account for most findings, the simplest on a tie.
func bestChoice(findings map[finding]int64) choice {
	var best choice
	var most int64
	for i := range maxSpellings * maxSpellings {
		c := choice{i / maxSpellings, i % maxSpellings}
		var total int64
		for f, n := range findings {
			if f.Readings.agree(c) {
				total += n
			}
		}
		if total > most {
			best, most = c, total
		}
	}
	return best
}

var sidePrefixes = [...]string{"--left-", "--right-"}

// options returns the flags that make choice c of numberSpelling or dateSpelling.
func (c choice) options(kind kinds) []string {
	var words []string
	for side, i := range c {
		switch {
		case i == 0:
		case kind == numberSpelling:
			words = append(words, commonNotations[i].options(sidePrefixes[side])...)
		case strings.Contains(commonPictures[i], " "):
			words = append(words, sidePrefixes[side]+`date-layout "`+commonPictures[i]+`"`)
		default:
			words = append(words, sidePrefixes[side]+"date-layout "+commonPictures[i])
		}
	}
	switch {
	case words != nil:
		return words
	case kind == numberSpelling:
		return []string{"--numeric"}
	}
	return []string{"--date-layout " + commonPictures[0]}
}

// sameDigits cheaply rules out most pairs that are not one number: it compares their significant
// digits, ignoring marks and any exponent.
func sameDigits(a, b []byte) bool {
	if len(a) == 0 || len(b) == 0 || a[0] > '9' || b[0] > '9' {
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

func nextNonZero(text []byte) (digit byte, rest []byte) {
	for i, c := range text {
		if c-'1' < 9 {
			return c, text[i+1:]
		} else if isLetter(c) {
			break
		}
	}
	return 0, nil
}

// mayBeDate cheaply rules out most cells that no common layout reads.
func mayBeDate(cell []byte) bool {
	const shortest, longest = len("1/1/24"), 64
	if len(cell) < shortest || len(cell) > longest {
		return false
	}
	switch lead := countDigits(cell[:min(len(cell), 9)]); lead {
	case 0:
		d := dateReader{rest: cell}
		return d.name(month, monthNames[:])
	case 1, 2, 4:
		mark := cell[lead]
		if mark == '.' { // as opposed to a decimal point
			next := lead + 1 + countDigits(cell[lead+1:])
			return next < len(cell) && cell[next] == '.'
		}
		return mark == '-' || mark == '/' || mark == ' '
	case 8:
		return string(cell[:2]) == "19" || string(cell[:2]) == "20"
	}
	return false
}

// AppendLooseKey appends a form shared by cells that differ only in white space, letter case or
// the spelling of a number, date or null. Dates that swap day and month share one too, since a
// cell alone does not say which comes first; AddKey tells them apart.
func AppendLooseKey(dst, cell []byte) []byte {
	if cell = trim(cell); isNullWord(cell) {
		return dst
	}
	if mayBeDate(cell) {
		for _, l := range commonLayouts() {
			if at, ok := l.read(cell); ok {
				return appendLooseDate(dst, at)
			}
		}
	}
	if cell[0] <= '9' {
		for _, n := range commonNotations[:4] {
			if form, ok := n.appendCanonical(dst, cell); ok {
				return form
			}
		}
	}
	for len(cell) > 0 {
		if c := cell[0]; isGraphic(c) {
			dst, cell = append(dst, lowerASCII(c)), cell[1:]
			continue
		}
		c, size := nextLoose(cell)
		dst, cell = appendCharacter(dst, c), cell[size:]
	}
	return dst
}

func appendLooseDate(dst []byte, at instant) []byte {
	const secondsPerDay = 24 * 60 * 60
	y, m, d := at.time().Date()
	sinceMidnight := instant{(at.seconds%secondsPerDay + secondsPerDay) % secondsPerDay, at.nanos}
	return sinceMidnight.append(append(dst, 0, byte(y>>8), byte(y), byte(min(int(m), d)), byte(max(int(m), d))))
}
