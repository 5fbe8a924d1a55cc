package sdk

import "github.com/tieout/tieout/sdk/float80"

// Numbers is a column of binary80 values, some of which may be missing. Most values in real data
// are short decimals, which stay as integers until an operation needs more. Len, At and Append
// hide that; the fields are for loops that profit from it.
//
// To select or reorder rows, copy their Packed entries and share Floats.
type Numbers struct {
	Packed []Packed // one for each row
	Floats []float80.Float
	_      struct{}
}

// A Packed is one row of Numbers: a signed 56-bit payload above an 8-bit tag. A tag up to
// MaxScale makes it the binary80 value nearest to payload / 10^tag.
type Packed int64

// The tags of a Packed.
const (
	MaxScale   = 22
	TagFloat   = 0x80 // the payload is an index into Numbers.Floats
	TagMissing = 0xFF // the payload is 0
)

// Pack joins a payload, which must fit in 56 bits, and a tag.
func Pack(payload int64, tag uint8) Packed { return Packed(payload<<8 | int64(tag)) }

// Payload returns the digits of a decimal, or the index of a float.
func (p Packed) Payload() int64 { return int64(p) >> 8 }

// Tag returns the scale of a decimal, TagFloat or TagMissing.
func (p Packed) Tag() uint8 { return uint8(p) }

// Len returns the number of rows.
func (n *Numbers) Len() int { return len(n.Packed) }

// At returns the value of row i, and false if it is missing.
func (n *Numbers) At(i int) (float80.Float, bool) {
	switch p := n.Packed[i]; p.Tag() {
	case TagMissing:
		return float80.Float{}, false
	case TagFloat:
		return n.Floats[p.Payload()], true
	default:
		return float80.FromDecimal(p.Payload(), -int(p.Tag())), true
	}
}

// Append adds a row that holds x.
func (n *Numbers) Append(x float80.Float) {
	n.Packed = append(n.Packed, Pack(int64(len(n.Floats)), TagFloat))
	n.Floats = append(n.Floats, x)
}

// Reset empties the column and keeps its memory.
func (n *Numbers) Reset() { n.Packed, n.Floats = n.Packed[:0], n.Floats[:0] }

// Transform sets n to f of each value in src, which must not share its memory. Missing rows stay
// missing.
func (n *Numbers) Transform(src *Numbers, f func(float80.Float) float80.Float) {
	n.Reset()
	for i := range src.Packed {
		if x, ok := src.At(i); ok {
			n.Append(f(x))
		} else {
			n.Packed = append(n.Packed, TagMissing)
		}
	}
}
