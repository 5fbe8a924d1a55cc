package rule

import (
	"maps"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// kinds is a set of ways in which two spellings of one value differ.
type kinds uint32

const (
	whiteSpace kinds = 1 << iota
	letterCase
	numberSpelling
	dateSpelling
	nullSpelling
	booleanSpelling
	accountingSpelling
	unicodeForm
	jsonSpelling
	floatPrecision
	guardedText
)

var kindNames = [...]string{
	"white_space", "letter_case", "number_spelling", "date_spelling", "null_spelling", "boolean_spelling",
	"accounting_spelling", "unicode_form", "json_spelling", "float_precision", "guarded_text",
}

func (k kinds) String() string {
	var names []string
	for i, name := range kindNames {
		if k>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "_and_")
}

// escapedNull is how MySQL, PostgreSQL and Hive write a null in text.
const escapedNull = `\N`

// floatDigits is how many digits survive in a double, and how many Excel shows.
const floatDigits = 15

var escapedNullSetting = sdk.Setting{Name: "null-text", Value: escapedNull}

// remedies are the settings that turn on what a spelling needs.
var remedies = [...]struct {
	need    features
	setting sdk.Setting
}{
	{trim, sdk.Setting{Name: "trim"}}, {ignoreCase, sdk.Setting{Name: "ignore-case"}},
	{unicodeForms, sdk.Setting{Name: "unicode"}}, {unguard, sdk.Setting{Name: "unguard"}},
	{nullTexts, escapedNullSetting}, {nullWords, sdk.Setting{Name: "null-equal"}},
	{booleans, sdk.Setting{Name: "boolean"}}, {jsonValues, sdk.Setting{Name: "json-values"}},
	{numbers, sdk.Setting{Name: "numeric"}},
	{significance, sdk.Setting{Name: "significant-digits", Value: strconv.Itoa(floatDigits)}},
}

// A spelling describes two cells that are one value, written differently.
type spelling struct {
	Kinds kinds
	// Needs has what would accept the pair, beside the notation or layout that Readings may call for.
	Needs    features
	Readings readings
	// Incurable is set when no setting would accept it.
	Incurable bool
}

func (s *spelling) note(k kinds, need features) bool {
	s.Kinds, s.Needs = s.Kinds|k, s.Needs|need
	return true
}

// examine fills in s and reports whether the cells differ only in spelling.
func (s *spelling) examine(r *Rule, left, right []byte) bool {
	if isBareTimestamp(left) && sameShape(left, right) && !r.on.has(dates) {
		return false
	}
	x, y := r.clean(left), r.clean(right)
	if s.examineClean(r, x, y) {
		return true
	}
	var kind kinds
	var need features
	switch {
	case !r.on.has(unguard) && (len(text.Unguard(x)) < len(x) || len(text.Unguard(y)) < len(y)):
		kind, need = guardedText, unguard
	case !r.on.has(unicodeForms) && (!text.IsComposed(x) || !text.IsComposed(y)):
		kind, need = unicodeForm, unicodeForms
	default:
		return false
	}
	loose := *r
	loose.on |= need
	*s = spelling{}
	equal, _ := loose.Equal(left, right)
	return (equal || s.examine(&loose, left, right)) && s.note(kind, need)
}

func (s *spelling) examineClean(r *Rule, left, right []byte) bool {
	a, b := text.Trim(left), text.Trim(right)
	padded := len(a) != len(left) || len(b) != len(right)
	if inSpace, inCase, alike := text.Alike(a, b); alike && (!inSpace || !r.sameJSON(a, b)) {
		return s.examineText(r, left, right, inSpace, inCase, padded)
	}
	if padded {
		if s.note(whiteSpace, trim); r.acceptsWith(trim, left, right) {
			return true
		}
	}
	if isAnyNull(a) && isAnyNull(b) {
		return s.examineNulls(r, a, b)
	}
	if x, y, ok := r.truths(a, b); ok {
		return x == y && s.note(booleanSpelling, booleans)
	}
	if name := text.NonFinite(a); name != "" {
		return name == text.NonFinite(b) && s.note(numberSpelling, numbers)
	}
	if sameDigits(a, b) {
		if kind := s.Readings.tryNotations(r, a, b); kind != 0 {
			return s.note(kind, 0)
		}
	}
	if mayBeDates(a, b) && s.Readings.tryLayouts(r, a, b) {
		return s.note(dateSpelling, 0)
	}
	s.Readings = readings{}
	if max(len(a), len(b)) > floatDigits {
		if x, y, ok := r.numbers(a, b); ok {
			return IsFloatNoise(x, y) && s.note(floatPrecision, significance)
		}
	}
	return r.sameJSON(a, b) && s.note(jsonSpelling, jsonValues)
}

func (r *Rule) sameJSON(a, b []byte) bool {
	return text.MayBeSameJSON(a, b) && r.acceptsWith(jsonValues, a, b)
}

func mayBeDates(a, b []byte) bool {
	if datetime.MayFit(a) {
		return datetime.MayFit(b) || datetime.MayBeSerial(b)
	}
	return datetime.MayBeSerial(a) && datetime.MayFit(b)
}

func isAnyNull(cell []byte) bool { return text.IsNull(cell) || string(cell) == escapedNull }

func (s *spelling) examineNulls(r *Rule, a, b []byte) bool {
	for _, cell := range [...][]byte{a, b} {
		if string(cell) == escapedNull {
			s.note(nullSpelling, nullTexts)
		} else if len(cell) > 0 {
			s.note(nullSpelling, nullWords&^r.on)
		}
	}
	return true
}

// examineText takes cells that are alike but for white space and letter case.
func (s *spelling) examineText(r *Rule, left, right []byte, inSpace, inCase, padded bool) bool {
	if inCase && !r.on.has(ignoreCase) {
		s.note(letterCase, ignoreCase)
	}
	// Equal padding needs no setting.
	if inSpace || padded && !r.acceptsWith(s.Needs, left, right) {
		s.note(whiteSpace, trim)
	}
	s.Incurable = inSpace
	return s.Incurable || !r.on.has(valued|nullTexts) || r.acceptsWith(s.Needs, left, right)
}

func (r *Rule) acceptsWith(more features, left, right []byte) bool {
	loose := *r
	loose.on |= more
	equal, _ := loose.Equal(left, right)
	return equal
}

// numbers reads two cells as numbers of one currency.
func (r *Rule) numbers(left, right []byte) (a, b decimal.Decimal, ok bool) {
	a, leftMark, err := r.sides[job.Left].notation.Read(left)
	if err != nil {
		return a, b, false
	}
	b, rightMark, err := r.sides[job.Right].notation.Read(right)
	return a, b, err == nil && !leftMark.Conflicts(rightMark)
}

// IsFloatNoise reports whether two numbers differ only past the 15 digits that a double keeps.
// Long whole numbers, and long amounts of one small scale, do differ.
func IsFloatNoise(a, b decimal.Decimal) bool {
	const mostMoneyPlaces = 4
	return (a.Scale() != b.Scale() || a.Scale() > mostMoneyPlaces) && a.Cmp(b) != 0 &&
		a.RoundSignificant(floatDigits).Cmp(b.RoundSignificant(floatDigits)) == 0
}

// spellingCauses returns a cause for each spelling that holds under the notations and layouts
// that account for most of the column.
func spellingCauses(spellings counts[spelling]) []sdk.Cause {
	var causes []sdk.Cause
	for s, n := range spellings {
		if s.Readings == (readings{}) {
			causes = append(causes, s.cause(n, nil))
		}
	}
	for _, family := range [...]kinds{numberSpelling | accountingSpelling, dateSpelling} {
		open := maps.Clone(spellings)
		maps.DeleteFunc(open, func(s spelling, _ int64) bool { return s.Kinds&family == 0 || s.Readings == readings{} })
		for len(open) > 0 {
			best := bestChoice(open)
			for s, n := range open {
				if s.Readings.agree(best) {
					causes = append(causes, s.cause(n, best.settings(family)))
				}
				// Cells that the best choice reads as different values do differ.
				if s.Readings.cover(best) {
					delete(open, s)
				}
			}
		}
	}
	return causes
}

func (s *spelling) cause(count int64, readings []sdk.Setting) sdk.Cause {
	c := sdk.Cause{Kind: s.Kinds.String(), Count: count}
	if s.Kinds&guardedText != 0 {
		c.Detail = "a formula or an apostrophe"
	}
	if s.Incurable {
		return c
	}
	for _, remedy := range remedies {
		if s.Needs.has(remedy.need) {
			c.Fix = append(c.Fix, remedy.setting)
		}
	}
	c.Fix = append(c.Fix, readings...)
	return c
}
