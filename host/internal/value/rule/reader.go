package rule

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

var sideNames = [...]string{job.Left: "left", job.Right: "right"}

// A Reader reads one side's cells as numbers and times, with any padding. Its errors quote the
// cell and advise the setting that would read it.
type Reader struct {
	side      int
	notation  notation.Notation
	layout    datetime.Layout
	zone      *time.Location
	nullTexts []string
	// guarded is set if cells may be guarded, and fixed if no setting can change how they are read.
	guarded, fixed bool
}

func newReader(rules *job.Rules, side int) (s Reader, err error) {
	s = Reader{side: side, nullTexts: rules.NullTexts.All(), guarded: rules.Unguard}
	if s.notation, err = notation.New(rules.DecimalComma[side], rules.Thousands[side]); err != nil {
		return s, err
	}
	if rules.Accounting[side] {
		s.notation = s.notation.WithAccounting()
	}
	if s.layout, err = datetime.Compile(rules.DateLayout[side]); err == nil && rules.TimeZone[side] != "" {
		s.zone, err = datetime.LoadZone(rules.TimeZone[side])
	}
	return s, err
}

// WithAccounting returns a Reader that also reads the forms of accounting.
func (s Reader) WithAccounting() *Reader {
	s.notation = s.notation.WithAccounting()
	return &s
}

// WithNotation returns a Reader of numbers in n, with the forms of accounting if s reads them.
func (s Reader) WithNotation(n notation.Notation) *Reader {
	if s.notation.Accounting() {
		n = n.WithAccounting()
	}
	s.notation, s.fixed = n, true
	return &s
}

// WithLayout returns a Reader of dates in l.
func (s Reader) WithLayout(l datetime.Layout) *Reader {
	s.layout, s.fixed = l, true
	return &s
}

// DecimalMark returns what stands before the fraction of a number.
func (s *Reader) DecimalMark() byte { return s.notation.DecimalMark() }

func (s *Reader) bare(cell []byte) []byte {
	if cell = text.Trim(cell); s.guarded {
		return text.Trim(text.Unguard(cell))
	}
	return cell
}

func (s *Reader) isNullText(cell []byte) bool {
	return slices.ContainsFunc(s.nullTexts, func(null string) bool { return null == string(cell) })
}

// IsBlank reports whether cell has no value: it is white space, a null word or a null text.
func (s *Reader) IsBlank(cell []byte) bool {
	cell = s.bare(cell)
	return text.IsNull(cell) || s.isNullText(cell)
}

// An Amount is a cell that is to be summed.
type Amount struct {
	Value    decimal.Decimal
	Currency notation.Currency
	Blank    bool
}

// Amount reads a number, or a blank whatever the rules.
func (s *Reader) Amount(cell []byte) (Amount, error) {
	if s.IsBlank(cell) {
		return Amount{Blank: true}, nil
	}
	value, currency, err := s.notation.Read(s.bare(cell))
	if err != nil {
		return Amount{}, s.notANumber(s.bare(cell), err)
	}
	return Amount{Value: value, Currency: currency}, nil
}

// Number reads a number, and drops its currency.
func (s *Reader) Number(cell []byte) (decimal.Decimal, error) {
	cell = s.bare(cell)
	value, _, err := s.notation.Read(cell)
	if err != nil {
		return value, s.notANumber(cell, err)
	}
	return value, nil
}

// truth reads the numbers 1 and 0 as booleans.
func (s *Reader) truth(cell []byte) (value, ok bool) {
	number, currency, err := s.notation.Read(cell)
	value = number.Cmp(decimal.FromInt(1)) == 0
	return value, err == nil && currency == 0 && (value || number.IsZero())
}

// Time reads a date, a timestamp or a time of day.
func (s *Reader) Time(cell []byte) (datetime.Time, error) {
	cell = s.bare(cell)
	t, ok := s.time(cell)
	if !ok {
		return t, s.notATime(cell)
	}
	return t, nil
}

// Day reads a date or a timestamp, and counts from 1970 to its day as written.
func (s *Reader) Day(cell []byte) (days int64, blank bool, err error) {
	if t, ok := s.layout.Read(s.bare(cell)); ok && t.Kind != datetime.TimeOfDay {
		return t.Days(), false, nil
	}
	if s.IsBlank(cell) {
		return 0, true, nil
	}
	return 0, false, s.notATime(s.bare(cell))
}

func (s *Reader) time(cell []byte) (datetime.Time, bool) {
	t, ok := s.layout.Read(cell)
	if ok && s.zone != nil {
		return t.In(s.zone)
	}
	return t, ok
}

// InZone gives the side's zone to a time that has none.
func (s *Reader) InZone(t datetime.Time) datetime.Time {
	if s.zone != nil {
		t, _ = t.In(s.zone)
	}
	return t
}

func (s *Reader) sameZone(other *Reader) bool { return s.zone.String() == other.zone.String() }

// maxAdvised is how many ways to read a cell an error offers.
const maxAdvised = 2

func (s *Reader) notANumber(cell []byte, cause error) error {
	if cause == decimal.ErrLimit {
		return tooLong(cell)
	}
	var advice hint.Message
	var values []decimal.Decimal
	for _, n := range notation.Common {
		if s.notation.Accounting() {
			n = n.WithAccounting()
		}
		value, err := n.Parse(cell)
		if err == nil && n.Extends(s.notation) && len(values) < maxAdvised && (values == nil || values[0].Cmp(value) != 0) {
			values = append(values, value)
			advice = advice.Say("; ", s.missing(n)...).Say(" reads it as " + value.String())
		}
	}
	return s.advise(fmt.Errorf("%s is not a number", text.Quote(cell)), cell, advice)
}

// missing returns the settings that would make n of the side's notation.
func (s *Reader) missing(n notation.Notation) []sdk.Setting {
	stated := s.notation.Settings(sideNames[s.side])
	return slices.DeleteFunc(n.Settings(sideNames[s.side]), func(setting sdk.Setting) bool { return slices.Contains(stated, setting) })
}

func (s *Reader) notATime(cell []byte) error {
	if t, ok := s.layout.Read(cell); ok && t.Kind != datetime.TimeOfDay {
		return fmt.Errorf("%s is a time that the clocks skipped in %s", text.Quote(cell), s.zone)
	}
	message := text.Quote(cell) + " is not a date"
	if s.layout.Name() != "" {
		message += " in the layout " + s.layout.Name()
	}
	var advice hint.Message
	found := 0
	for _, l := range datetime.Common() {
		if t, ok := l.ReadStrictly(cell); ok && found < maxAdvised {
			found++
			advice = advice.Say("; ", s.layoutSetting(l.Name())).Say(" reads it as " + string(t.Append(nil)))
		}
	}
	if advice == nil && s.layout.Name() == "" {
		advice = hint.Say("; state how dates are written, as in ", s.layoutSetting("DD/MM/YYYY"))
	}
	return s.advise(errors.New(message), cell, advice)
}

func (s *Reader) layoutSetting(name string) sdk.Setting {
	return sdk.Setting{Name: "date-layout", Value: name, Side: sideNames[s.side]}
}

func (s *Reader) advise(err error, cell []byte, advice hint.Message) error {
	switch total, _ := text.NamesTotal(cell); {
	case total:
		advice = hint.Say("; if the row is a total, leave it out with ", sdk.Setting{Name: "skip-footer", Value: "N", Side: sideNames[s.side]}).
			Say(" or ", sdk.Setting{Name: "where", Value: "CONDITION", Side: sideNames[s.side]})
	case string(cell) == escapedNull:
		advice = hint.Say("; ", escapedNullSetting).Say(" reads it as empty")
	case len(text.Unguard(cell)) < len(cell):
		advice = hint.Say("; ", sdk.Setting{Name: "unguard"}).Say(" reads it as " + text.Quote(text.Unguard(cell)))
	case s.fixed:
		return err
	}
	return hint.Advise(err, advice)
}

// SuspectGrouping looks at the first amounts of a column, and the other cells of their rows, for
// points that are read as decimal marks but more likely group thousands.
func (s *Reader) SuspectGrouping(column string, amounts, others [][]byte) (sdk.Suspicion, bool) {
	if s.notation != (notation.Notation{}) {
		return sdk.Suspicion{}, false
	}
	example := notation.GroupedByPoints(amounts, others)
	return sdk.Suspicion{
		Kind:     "points_as_thousands",
		Evidence: fmt.Sprintf("the points in column %q may group thousands, but %s is read as a decimal fraction", column, example),
		Fix:      []sdk.Setting{{Name: "thousands", Value: ".", Side: sideNames[s.side]}},
		Side:     sideNames[s.side],
	}, example != nil
}
