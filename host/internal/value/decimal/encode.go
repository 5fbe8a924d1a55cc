package decimal

import (
	"encoding/binary"
	"math/big"
	"strconv"
)

// String returns d in plain digits at its own scale, with no exponent and no negative zero.
func (d Decimal) String() string {
	var buffer [32]byte
	return string(d.AppendString(buffer[:0]))
}

// AppendString appends what String returns.
func (d Decimal) AppendString(dst []byte) []byte {
	if d.Sign() < 0 {
		dst = append(dst, '-')
	}
	var buffer [smallDigits + 1]byte
	digits := strconv.AppendUint(buffer[:0], magnitude(d.small), 10)
	if d.large != nil {
		digits = d.Abs().large.Append(nil, 10)
	}
	whole := len(digits) - d.scale
	if whole > 0 {
		dst, digits = append(dst, digits[:whole]...), digits[whole:]
	} else {
		dst = append(dst, '0')
	}
	if d.scale > 0 {
		dst = append(dst, '.')
	}
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// Append appends a compact binary form of d: the scale with a flag for a large coefficient, then
// either the coefficient or its signed length and its bytes.
func (d Decimal) Append(dst []byte) []byte {
	if d.large == nil {
		return binary.AppendVarint(binary.AppendUvarint(dst, uint64(d.scale)<<1), d.small)
	}
	body := d.large.Bytes()
	dst = binary.AppendUvarint(dst, uint64(d.scale)<<1|1)
	return append(binary.AppendVarint(dst, int64(len(body)*d.Sign())), body...)
}

// Decode reads what Append wrote at the start of src. The result does not refer to src.
func Decode(src []byte) (d Decimal, rest []byte) {
	head, n := binary.Uvarint(src)
	value, m := binary.Varint(src[n:])
	d.scale, rest = int(head>>1), src[n+m:]
	if head&1 == 0 {
		d.small = value
		return d, rest
	}
	d.large = new(big.Int).SetBytes(rest[:magnitude(value)])
	if value < 0 {
		d.large.Neg(d.large)
	}
	return d, rest[magnitude(value):]
}

// GobEncode lets totals travel between processes.
func (d Decimal) GobEncode() ([]byte, error) { return d.Append(nil), nil }

// GobDecode reverses GobEncode.
func (d *Decimal) GobDecode(src []byte) error {
	*d, _ = Decode(src)
	return nil
}
