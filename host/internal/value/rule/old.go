package rule

import "github.com/tieout/tieout/host/internal/value/decimal"

// TouchesKeys is replaced by ForKey and Exact.
func (r *Rule) TouchesKeys() bool { return r.on.has(trim | ignoreCase) }

// Key is replaced by ForKey and KeyForm.
func (r *Rule) Key(scratch *[]byte, cell []byte) []byte {
	key := Rule{on: r.on & (trim | ignoreCase)}
	return key.KeyForm(scratch, 0, cell)
}

// Amount is replaced by Reader.Amount.
func (r *Rule) Amount(side int, cell []byte) (value decimal.Decimal, blank bool, err error) {
	a, err := r.sides[side].Amount(cell)
	return a.Value, a.Blank, err
}

// DecimalMark is replaced by Reader.DecimalMark.
func (r *Rule) DecimalMark(side int) byte { return r.sides[side].DecimalMark() }

// AddKey is replaced by KeyDiagnosis.
func (d *Diagnosis) AddKey(left, right [][]byte) {
	var all spelling
	for i := range left {
		var s spelling
		if string(left[i]) != string(right[i]) && !s.examine(&Rule{}, left[i], right[i]) {
			return
		}
		all.note(s.Kinds, s.Needs)
		all.Incurable = all.Incurable || s.Incurable || s.Kinds&^(whiteSpace|letterCase) != 0
	}
	if all.Kinds != 0 {
		d.Spellings.add(all, 1)
	}
}
