package expr

import (
	"errors"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	plain "github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
)

// readNumbers is parsed for numbers, most of which are short and plain and can be read together.
func readNumbers(t term) node[number] {
	source := t.asText()
	return func(b *Batch, rows []int32) []number {
		texts, packed, out := source(b, rows), borrow[sdk.Packed](b)[:len(rows)], borrow[number](b)
		for i, row := range rows {
			texts[i] = texts[row]
		}
		b.Data = slices.Grow(b.Data, table.Padding)
		plain.PlainDecimals(packed, b.Data[:cap(b.Data)], texts, 1, t.reader.DecimalMark())
		for i, row := range rows {
			n := &out[row]
			word := packed[i] * sdk.Packed(min(texts[i].Len, 1)) // empty cells are too common to branch on
			if n.value, n.present = decimal.New(word.Payload(), int(word.Tag())), texts[i].Len > 0; word.Tag() > sdk.MaxScale {
				*n = parseOne(b, row, texts[i], t.column, t.reader.Number)
			}
		}
		release(b, texts)
		release(b, packed)
		return out
	}
}

// writeNumbers is written for numbers.
func writeNumbers(at *syntax.Node, x node[number]) node[sdk.Span] {
	return func(b *Batch, rows []int32) []sdk.Span {
		xs, out := x(b, rows), borrow[sdk.Span](b)
		data := b.Data
		for _, row := range rows {
			n, start := &xs[row], len(data)
			switch coefficient, small := n.value.Coefficient(); {
			case !n.present:
			case start > b.room:
				b.Data = data
				b.reserve(row, 0, at)
			case small && n.value.Scale() <= sdk.MaxVectorScale:
				data = sdk.AppendDecimal(data, coefficient, n.value.Scale())
			default:
				data = n.value.AppendString(data)
			}
			out[row], data = sdk.Span{Off: uint32(start), Len: uint32(len(data) - start)}, append(data, '\n')
		}
		b.Data = data
		release(b, xs)
		return out
	}
}

func (c *compiler) arithmetic(at *syntax.Node, args []term) term {
	switch additive := at.Text == "+" || at.Text == "-"; {
	case len(args) == 1 && at.Text == "-":
		return numeric(lift(c.asNumber(args[0]), decimal.Decimal.Neg))
	case len(args) == 1:
		return numeric(c.asNumber(args[0]))
	case additive && max(args[0].kind, args[1].kind).isTime():
		return c.dateArithmetic(at, args[0], args[1])
	case additive:
		return numeric(sum(c.asNumber(args[0]), c.asNumber(args[1]), at.Text == "-"))
	}
	divides := at.Text == "/"
	return numeric(apply2(c.asNumber(args[0]), c.asNumber(args[1]), func(b *Batch, row int32, x, y number) number {
		if !x.present || !y.present {
			return number{}
		}
		if !divides {
			return limited(b, row, at, x.value.Mul(y.value))
		}
		quotient, ok := x.value.Quo(y.value)
		if !ok {
			b.failIn(row, at, errors.New("division by zero; nullif(x, 0) makes a blank of it"))
		}
		return limited(b, row, at, quotient)
	}))
}

// sum counts a blank as 0, which is its value, unless both are blank.
func sum(x, y node[number], subtracts bool) node[number] {
	const half = 1 << 50 // of the range in which nothing here overflows
	sign := int64(1)
	if subtracts {
		sign = -1
	}
	return func(b *Batch, rows []int32) []number {
		xs, ys := x(b, rows), y(b, rows)
		for _, row := range rows {
			x, y := &xs[row], &ys[row]
			a, smallX := x.value.Coefficient()
			c, smallY := y.value.Coefficient()
			scale := max(x.value.Scale(), y.value.Scale())
			// A term of 0, as a blank is, needs no rescaling.
			aligned := a*int64(scale-x.value.Scale())|c*int64(scale-y.value.Scale()) == 0
			if smallX && smallY && uint64(a+half)|uint64(c+half) < 2*half && aligned {
				x.value = decimal.New(a+sign*c, scale)
			} else {
				x.value = x.value.Add(y.value.Mul(decimal.New(sign, 0)))
			}
			x.present = x.present || y.present
		}
		release(b, ys)
		return xs
	}
}

// limited keeps repeated products from growing without bound.
func limited(b *Batch, row int32, at *syntax.Node, d decimal.Decimal) number {
	if _, small := d.Coefficient(); d.Scale() > decimal.MaxDigits || !small && d.Digits()-d.Scale() > decimal.MaxDigits {
		b.failIn(row, at, decimal.ErrLimit)
		return number{}
	}
	return some(d)
}

func (c *compiler) number(_ *syntax.Node, args []term) term {
	x, reader := args[0], args[0].reader.WithAccounting()
	if len(args) > 1 {
		n, err := notation.FromSample(c.quoted(args[1], "the sample"))
		if c.check(args[1].at, err); x.column < 0 || !c.in.Typed(x.column) {
			reader = reader.WithNotation(n)
		}
	}
	x.reader = reader
	return numeric(c.asNumber(x))
}

func (c *compiler) abs(_ *syntax.Node, args []term) term {
	return numeric(lift(c.asNumber(args[0]), decimal.Decimal.Abs))
}

func (c *compiler) round(at *syntax.Node, args []term) term {
	places := constant(some(0))
	if len(args) > 1 {
		places = c.asWhole(args[1])
	}
	return numeric(apply2(c.asNumber(args[0]), places, func(b *Batch, row int32, x number, places optional[int]) number {
		if max(places.value, -places.value) > decimal.MaxDigits {
			b.failIn(row, at, decimal.ErrLimit)
			return number{}
		}
		if !x.present || !places.present {
			return number{}
		}
		return some(x.value.Round(places.value).WithScale(places.value))
	}))
}
