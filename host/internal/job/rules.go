package job

import (
	"slices"
	"strings"
)

// Rules loosen the comparison of cells. The zero value compares exact text.
type Rules struct {
	Trim, IgnoreCase bool // these two reach keys even if they name no column
	// Unicode compares text in normal form C.
	Unicode bool
	// Unguard reads ="007" and '007, which keep a spreadsheet from seeing a number, as 007.
	Unguard    bool
	JSONValues bool
	// Boolean equates the usual spellings of true, and those of false.
	Boolean bool

	NullEqual bool
	// NullAsZero counts a null that faces a number as 0.
	NullAsZero bool
	// NullTexts are read as empty cells.
	NullTexts Texts

	Numeric bool
	// Tolerance and RelativeTolerance are decimals as typed, or empty. Either implies Numeric.
	Tolerance, RelativeTolerance string
	// Round rounds numbers to DecimalPlaces first, halves away from zero.
	Round         bool
	DecimalPlaces int
	// SignificantDigits, unless it is 0, rounds them to that many digits.
	SignificantDigits int
	// TimeTolerance is a span as typed, such as "2s", or empty.
	TimeTolerance string

	// These say how each side spells numbers and dates.
	DecimalComma, Accounting        [2]bool
	Thousands, DateLayout, TimeZone [2]string

	// Named lists the settings that were made for this column by name, and so reach it in a key.
	Named Texts
}

// Texts is a set of texts that hold no NUL. It is a string so that Rules can be compared and copied.
type Texts string

// With returns the set with one more text.
func (t Texts) With(text string) Texts {
	if t.Has(text) {
		return t
	}
	return t + Texts(text) + "\x00"
}

// Has reports whether text is in the set.
func (t Texts) Has(text string) bool { return slices.Contains(t.All(), text) }

// All returns the texts in the order in which they were added.
func (t Texts) All() []string {
	all := strings.Split(string(t), "\x00")
	return all[:len(all)-1]
}
