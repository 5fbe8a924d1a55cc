package expr

import (
	"errors"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// dateArithmetic adds or subtracts where either term is a date or a timestamp.
func (c *compiler) dateArithmetic(at *syntax.Node, x, y term) term {
	subtracts := at.Text == "-"
	if subtracts && (y.kind.isTime() || y.isLiteralText()) {
		return c.daysBetween(x, y)
	}
	if !x.kind.isTime() {
		x, y = y, x
	}
	return term{kind: x.kind, time: apply2(x.time, c.asWhole(y), func(b *Batch, row int32, t moment, days optional[int]) moment {
		if !t.present || !days.present {
			return moment{}
		}
		if subtracts {
			days.value = -days.value
		}
		later, ok := t.value.AddDays(int64(days.value))
		if !ok {
			b.failIn(row, at, errors.New("the date is outside the years 1 to 9999"))
		}
		return moment{later, ok}
	})}
}

func (c *compiler) daysBetween(x, y term) term {
	for _, t := range []term{x, y} {
		if t.kind == timestampKind {
			c.fail(t.at, "only dates can be subtracted; put this in date()")
		}
	}
	return numeric(apply2(c.asTime(x), c.asTime(y), func(_ *Batch, _ int32, x, y moment) number {
		if !x.present || !y.present {
			return number{}
		}
		return some(decimal.FromInt(x.value.Days() - y.value.Days()))
	}))
}

// withLayout returns the first argument, to be read by any layout in the second.
func (c *compiler) withLayout(args []term) term {
	x := args[0]
	if x.kind == numberKind { // such as 20240301
		x = c.as(textKind, x)
	}
	if len(args) > 1 {
		layout, err := datetime.Compile(c.quoted(args[1], "the layout"))
		c.check(args[1].at, err)
		x.reader = x.reader.WithLayout(layout)
	}
	return x
}

func (c *compiler) date(_ *syntax.Node, args []term) term {
	x := c.withLayout(args)
	if x.kind.isTime() {
		return term{kind: dateKind, time: lift(x.time, datetime.Time.Date)}
	}
	strictly := timeParser(x.reader)
	return term{kind: dateKind, time: parsed(c, c.readable(x, dateKind), func(cell []byte) (datetime.Time, error) {
		if days, blank, err := x.reader.Day(cell); err == nil && !blank {
			return datetime.FromDays(days), nil
		}
		return strictly(cell) // a word such as N/A is not blank here
	})}
}

func (c *compiler) timestamp(_ *syntax.Node, args []term) term {
	return term{kind: timestampKind, time: lift(c.asTime(c.withLayout(args)), datetime.Time.Timestamp)}
}

func (c *compiler) formatDate(at *syntax.Node, args []term) term {
	format, err := datetime.CompileFormat(c.quoted(args[1], "the layout"))
	c.check(args[1].at, err)
	t := textual(written(at, c.asTime(args[0]), func(t datetime.Time, dst []byte) []byte { return format.Append(dst, t) }))
	t.reader, t.column = c.Reader("", sdk.Field{}), args[0].column
	return t
}
