package expr

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// junction is OR if true decides it, and else AND. A row that is decided goes no further.
func (c *compiler) junction(decides bool, args ...term) term {
	var operands []node[truth]
	for _, arg := range args {
		operands = append(operands, c.asTruth(arg))
	}
	return condition(func(b *Batch, rows []int32) []truth {
		out, open := borrow[truth](b), copyOf(b, rows)
		for i := 0; i < len(operands) && len(open) > 0; i++ {
			truths := operands[i](b, open)
			open = slices.DeleteFunc(open, func(row int32) bool {
				out[row] = some(truths[row].value)
				return truths[row].value == decides
			})
			release(b, truths)
		}
		release(b, open)
		return out
	})
}

// An outcome has a comparison's result for less, equal, greater and blank.
type outcome [4]truth

func outcomeOf(operator string) outcome {
	has := func(sign string) truth { return some(strings.Contains(operator, sign)) }
	return outcome{has("<"), has("="), has(">"), some(operator == "<>")}
}

func ordered[T any](o outcome, x, y node[optional[T]], compare func(x, y T) int) term {
	return condition(apply2(x, y, func(_ *Batch, _ int32, x, y optional[T]) truth {
		if !x.present || !y.present {
			return o[3]
		}
		return o[1+compare(x.value, y.value)]
	}))
}

func (c *compiler) compare(operator string, x, y term) term {
	o, equality := outcomeOf(operator), operator == "=" || operator == "<>"
	switch k := max(x.kind, y.kind); {
	case min(x.kind, y.kind) == nullKind:
		return condition(constant(o[3]))
	case k.isTime():
		side := c.Reader("", sdk.Field{})
		return ordered(o, c.asTime(x), c.asTime(y), func(x, y datetime.Time) int { return side.InZone(x).Compare(side.InZone(y)) })
	case k == numberKind:
		return ordered(o, c.asNumber(x), c.asNumber(y), decimal.Decimal.Cmp)
	case k == truthKind:
		if !equality {
			c.fail(x.at, "conditions have no order")
		}
		return ordered(o, c.asTruth(x), c.asTruth(y), func(x, y bool) int {
			if x == y {
				return 0
			}
			return 1
		})
	case k == cellKind && !equality:
		c.fail(x.at, "two cells could be ordered as numbers or as dates; put one of them in number() or date()")
	case equality && y.isLiteralText() && y.at.Text != "":
		return equalsText(o, x.text, y.at.Text)
	case equality && x.isLiteralText() && x.at.Text != "":
		return equalsText(o, y.text, x.at.Text)
	}
	return condition(apply2(x.text, y.text, func(b *Batch, _ int32, x, y sdk.Span) truth {
		if b.isBlank(x) && b.isBlank(y) {
			return o[1]
		}
		return o[1+bytes.Compare(b.bytes(x), b.bytes(y))]
	}))
}

// equalsText is the commonest filter, and so has a loop of its own.
func equalsText(o outcome, x node[sdk.Span], literal string) term {
	return condition(func(b *Batch, rows []int32) []truth {
		texts, out := x(b, rows), borrow[truth](b)
		for _, row := range rows {
			if out[row] = o[0]; int(texts[row].Len) == len(literal) && string(b.bytes(texts[row])) == literal {
				out[row] = o[1]
			}
		}
		release(b, texts)
		return out
	})
}

// isIn takes the same time for any number of literals.
func (c *compiler) isIn(x term, items []term) term {
	set := map[string]bool{}
	all := func(k syntax.Kind) bool {
		return !slices.ContainsFunc(items, func(item term) bool { return item.at.Kind != k || item.at.Text == "" })
	}
	switch {
	case all(syntax.String) && x.kind <= textKind:
		for _, item := range items {
			set[item.at.Text] = true
		}
		return condition(apply(x.asText(), func(b *Batch, _ int32, x sdk.Span) truth { return some(set[string(b.bytes(x))]) }))
	case all(syntax.Number):
		for _, item := range items {
			value, _ := decimal.Parse([]byte(item.at.Text))
			set[value.Trim().String()] = true
		}
		return condition(apply(c.asNumber(x), func(b *Batch, _ int32, x number) truth {
			b.scratch = x.value.Trim().AppendString(b.scratch[:0])
			return some(x.present && set[string(b.scratch)])
		}))
	}
	x = x.shared()
	for i, item := range items {
		items[i] = c.compare("=", x, item)
	}
	return c.junction(true, items...)
}
