package expr

import (
	"errors"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
)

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

// sum counts a blank as 0, unless both are blank.
func sum(x, y node[number], subtracts bool) node[number] {
	return func(b *Batch, rows []int32) []number {
		xs, ys := x(b, rows), y(b, rows)
		for _, row := range rows {
			x, y := &xs[row], &ys[row]
			if !y.present {
				continue
			}
			if subtracts {
				y.value = y.value.Neg()
			}
			if x.present {
				y.value = x.value.Add(y.value)
			}
			*x = *y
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
		return number{x.value.Round(places.value).WithScale(places.value), x.present && places.present}
	}))
}
