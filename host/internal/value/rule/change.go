package rule

import (
	"bytes"
	"time"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
)

// The kinds of change, in the order in which a pair is tried.
const (
	timeShift     = "time_shift"
	timePrecision = "time_precision"
	abbreviated   = "scientific_notation"
	rounded       = "rounded"
	mojibake      = "mojibake"
	lostValue     = "lost_value"
	truncated     = "truncated"
)

const (
	shiftUnit = 15 * time.Minute
	maxShift  = 14 * time.Hour
	// maxShifts is as many offsets as a zone with daylight saving has.
	maxShifts  = 2
	nanoDigits = 9
	noSide     = -1
)

// A change is one of the things that a migration or a spreadsheet does to a value.
type change struct {
	Kind string
	// Size is the quarter hours of a shift, the places that were kept, or the length of a cut text.
	Size int
	// Side is the one that was cut, or whose zone would undo a shift.
	Side int
	// The values are at most 10^-Closeness apart, and agree when rounded to any places below Rounds.
	Closeness, Rounds int
	// Padded is set if the values can be read only once they are trimmed.
	Padded bool
}

// findChange takes two cells that are not one value.
func findChange(r *Rule, left, right []byte) (c change, found bool) {
	x, y := r.clean(left), r.clean(right)
	a, b := text.Trim(x), text.Trim(y)
	if len(y) == 0 || r.on.has(nullWords) && text.IsNull(y) {
		return change{Kind: lostValue}, len(a) > 0
	}
	if datetime.MayFit(a) || r.on.has(dates) {
		c, found = findTimeChange(r, a, b)
	}
	if !found && !isBareTimestamp(a) {
		c, found = findNumberChange(r, a, b)
	}
	c.Padded = len(a) < len(x) || len(b) < len(y)
	switch {
	case found:
		return c, true
	case text.IsMojibake(left, right):
		return change{Kind: mojibake}, true
	case bytes.HasPrefix(left, right):
		return change{Kind: truncated, Side: job.Right, Size: utf8.RuneCount(right)}, len(right) < len(left)
	case bytes.HasPrefix(right, left):
		return change{Kind: truncated, Side: job.Left, Size: utf8.RuneCount(left)}, len(left) > 0
	}
	return change{}, false
}

func findTimeChange(r *Rule, left, right []byte) (change, bool) {
	if isBareISO(left) && isBareISO(right) {
		return change{}, false
	}
	if a, b, ok := r.times(left, right); ok {
		return timeChange(a, b, [2]int{secondPlaces(left), secondPlaces(right)}, true)
	}
	if bytes.IndexByte(left, ':') < 0 {
		return change{}, false
	}
	for i := range datetime.Common() {
		layout := &datetime.Common()[i]
		if a, ok := layout.ReadStrictly(left); ok {
			if b, ok := layout.ReadStrictly(right); ok {
				return timeChange(a, b, [2]int{secondPlaces(left), secondPlaces(right)}, false)
			}
		}
	}
	return change{}, false
}

// secondPlaces counts the digits of a time's fraction, as written.
func secondPlaces(cell []byte) int {
	for i := len(cell) - 1; i > len(":00"); i-- {
		if (cell[i] == '.' || cell[i] == ',') && cell[i-len(":00")] == ':' {
			return min(text.CountDigits(cell[i+1:]), nanoDigits)
		}
	}
	return 0
}

// timeChange names a remedy only if the rule reads both times as it is.
func timeChange(a, b datetime.Time, places [2]int, curable bool) (change, bool) {
	gap := b.Sub(a)
	if a.Kind == datetime.TimeOfDay && gap.Abs() > maxShift {
		gap -= gap.Round(24 * time.Hour)
	}
	switch {
	case a.Kind == datetime.Date || b.Kind == datetime.Date || gap == 0 || gap.Abs() > maxShift:
		return change{}, false
	case gap%shiftUnit == 0:
		c := change{Kind: timeShift, Size: int(gap / shiftUnit), Side: noSide}
		if curable = curable && a.Kind == datetime.Timestamp; curable && !b.Zoned {
			c.Side = job.Right
		} else if curable && !a.Zoned {
			c.Side = job.Left
		}
		return c, true
	}
	if gap.Abs() >= time.Second {
		return change{}, false
	}
	c := change{Kind: timePrecision, Size: min(places[job.Left], places[job.Right])}
	for c.Closeness < nanoDigits && gap.Abs() <= secondUnit(c.Closeness+1) {
		c.Closeness++
	}
	if !curable || gap != b.Sub(a) {
		c.Side = noSide
	}
	// A column of microseconds may hold what was cut to milliseconds or seconds, padded with zeros.
	for _, c.Size = range [...]int{c.Size, 6, 3, 0} {
		if unit := secondUnit(c.Size); isShortened(a, gap, unit) || isShortened(b, -gap, unit) {
			return c, true
		}
	}
	return change{}, false
}

func secondUnit(places int) time.Duration {
	unit := time.Second
	for range places {
		unit /= 10
	}
	return unit
}

// isShortened reports whether t is the time that lies gap after it, cut or rounded to a unit.
func isShortened(t datetime.Time, gap, unit time.Duration) bool {
	return time.Duration(t.Nanosecond())%unit == 0 && -unit/2 <= gap && gap < unit
}

func findNumberChange(r *Rule, left, right []byte) (change, bool) {
	if len(left) == len(right) && !notation.IsAbbreviated(left) && !notation.IsAbbreviated(right) && samePoint(left, right) {
		return change{}, false
	}
	long, short, ok := r.numbers(left, right)
	if !ok {
		return change{}, false
	}
	if isAbbreviation(left, long, short) || isAbbreviation(right, short, long) {
		return change{Kind: abbreviated}, true
	}
	if long.Scale() < short.Scale() {
		long, short = short, long
	}
	c := change{Kind: rounded, Size: short.Scale()}
	if c.Size == long.Scale() || long.Cmp(short) == 0 || long.Round(c.Size).Cmp(short) != 0 && long.Truncate(c.Size).Cmp(short) != 0 {
		return change{}, false
	}
	// Past this many further places, a finer remedy is not worth a tally of its own.
	const most = 18
	for c.Rounds = c.Size; c.Rounds < c.Size+most && long.Round(c.Rounds).Cmp(short) == 0; {
		c.Rounds++
	}
	c.Closeness = max(c.Size, c.Rounds-1)
	return c, true
}

// samePoint reports whether two cells of one length have no room for different scales.
func samePoint(a, b []byte) bool {
	for i := len(a) - 1; i >= 0; i-- {
		if !text.IsDigit(a[i]) || !text.IsDigit(b[i]) {
			return a[i] == b[i] && (a[i] == '.' || a[i] == ',')
		}
	}
	return true
}

func isAbbreviation(cell []byte, value, full decimal.Decimal) bool {
	if !notation.IsAbbreviated(cell) {
		return false
	}
	mantissa, _ := decimal.Parse(cell[:len(cell)-len("E+11")])
	return full.RoundSignificant(mantissa.Digits()).Cmp(value) == 0
}
