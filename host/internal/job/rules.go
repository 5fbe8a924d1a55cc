package job

// Rules loosen the comparison of cells. The zero value compares exact text.
type Rules struct {
	Trim, IgnoreCase bool // these two also reach keys
	NullEqual        bool
	Numeric          bool
	// Tolerance and RelativeTolerance are decimals as typed, or empty. Either implies Numeric.
	Tolerance, RelativeTolerance string
	// These say how each side spells numbers and dates.
	DecimalComma [2]bool
	Thousands    [2]string
	DateLayout   [2]string

	// NullAsZero counts a null that faces a number as 0.
	NullAsZero bool
	// Boolean equates the usual spellings of true, and those of false.
	Boolean bool
	// Round rounds numbers to DecimalPlaces first, halves away from zero.
	Round         bool
	DecimalPlaces int
}
