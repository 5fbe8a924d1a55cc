package expr

import (
	"fmt"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A kind is the type of an expression. Of two that are compared, the later one decides how.
type kind uint8

const (
	nullKind kind = iota
	cellKind      // takes the type that its place asks for
	textKind
	truthKind
	numberKind
	dateKind
	timestampKind
)

func (k kind) String() string {
	return [...]string{"NULL", "a cell", "a text", "a condition", "a number", "a date", "a timestamp"}[k]
}

func (k kind) isTime() bool { return k >= dateKind }

// An optional is a value or a blank. A blank number or condition is always the zero value.
type optional[T any] struct {
	value   T
	present bool
}

func some[T any](value T) optional[T] { return optional[T]{value, true} }

type (
	number = optional[decimal.Decimal]
	moment = optional[datetime.Time]
	truth  = optional[bool]
)

// A term is a part of an expression with its type worked out. The node of its kind is set.
type term struct {
	kind   kind
	text   node[sdk.Span]
	truth  node[truth]
	number node[number]
	time   node[moment]

	at *syntax.Node
	// reader reads a cell or a text as another type, and column is named if it cannot.
	reader *rule.Reader
	column int
	// cheap is set if the term costs less to compute again than to remember.
	cheap bool
}

func (t term) isLiteralText() bool { return t.at.Kind == syntax.String }

// shared returns the term for use in several places.
func (t term) shared() term {
	if !t.cheap {
		t.text, t.truth, t.number, t.time = memoized(t.text), memoized(t.truth), memoized(t.number), memoized(t.time)
		t.cheap = true
	}
	return t
}

// asText writes a value in the one spelling of its type.
func (t term) asText() node[sdk.Span] {
	switch {
	case t.kind == nullKind:
		return constant(sdk.Span{})
	case t.kind == truthKind:
		return written(t.at, t.truth, func(value bool, dst []byte) []byte { return fmt.Append(dst, value) })
	case t.kind == numberKind:
		return writeNumbers(t.at, t.number)
	case t.kind.isTime():
		return written(t.at, t.time, datetime.Time.Append)
	}
	return t.text
}

// written ends each text with a line feed, so that no reader of numbers runs on into the next.
func written[T any](at *syntax.Node, x node[optional[T]], appendTo func(T, []byte) []byte) node[sdk.Span] {
	return apply(x, func(b *Batch, row int32, x optional[T]) sdk.Span {
		if !x.present || len(b.Data) > b.room && !b.reserve(row, 0, at) {
			return sdk.Span{}
		}
		start := len(b.Data)
		b.Data = append(appendTo(x.value, b.Data), '\n')
		return sdk.Span{Off: uint32(start), Len: uint32(len(b.Data) - 1 - start)}
	})
}

// parsed reads a term's text as another type. A literal is read once, here.
func parsed[T any](c *compiler, t term, parse func([]byte) (T, error)) node[optional[T]] {
	if t.kind == nullKind || t.isLiteralText() && len(text.Trim([]byte(t.at.Text))) == 0 {
		return constant(optional[T]{})
	}
	if t.isLiteralText() {
		value, err := parse([]byte(t.at.Text))
		c.check(t.at, err)
		return constant(some(value))
	}
	source := t.asText()
	return func(b *Batch, rows []int32) []optional[T] {
		texts, out := source(b, rows), borrow[optional[T]](b)
		for _, row := range rows {
			out[row] = parseOne(b, row, texts[row], t.column, parse)
		}
		release(b, texts)
		return out
	}
}

func parseOne[T any](b *Batch, row int32, cell sdk.Span, column int, parse func([]byte) (T, error)) optional[T] {
	if b.isBlank(cell) || !b.first(row) {
		return optional[T]{}
	}
	value, err := parse(b.bytes(cell))
	if err != nil {
		b.failAt(row, cell, column, err)
		return optional[T]{}
	}
	return some(value)
}

// readable fails unless a term is text of some kind, which may be read as the wanted type.
func (c *compiler) readable(t term, wanted kind) term {
	if t.kind > textKind {
		c.fail(t.at, "this is %s, where %s belongs", t.kind, wanted)
	}
	return t
}

func (c *compiler) asNumber(t term) node[number] {
	switch {
	case t.kind == numberKind:
		return t.number
	case t.kind == nullKind || t.isLiteralText():
		return parsed(c, t, t.reader.Number)
	}
	return readNumbers(c.readable(t, numberKind))
}

func (c *compiler) asTime(t term) node[moment] {
	if t.kind.isTime() {
		return t.time
	}
	return parsed(c, c.readable(t, dateKind), timeParser(t.reader))
}

// timeParser reads a date or a timestamp, but no time of day.
func timeParser(r *rule.Reader) func([]byte) (datetime.Time, error) {
	return func(cell []byte) (datetime.Time, error) {
		t, err := r.Time(cell)
		if err == nil && t.Kind == datetime.TimeOfDay {
			err = fmt.Errorf("%s is a time of day, with no date", text.Quote(cell))
		}
		return t, err
	}
}

func (c *compiler) asTruth(t term) node[truth] {
	if t.kind == truthKind {
		return t.truth
	}
	return parsed(c, c.readable(t, truthKind), func(cell []byte) (bool, error) {
		if value, ok := text.Truth(text.Trim(cell)); ok {
			return value, nil
		}
		return false, fmt.Errorf("%s is neither true nor false", text.Quote(cell))
	})
}

// maxWhole is further than any text is long or any two days are apart.
const maxWhole = 1 << 30

// asWhole reads a count of characters, places or days.
func (c *compiler) asWhole(t term) node[optional[int]] {
	if t.at.Kind == syntax.Number {
		value, _ := decimal.Parse([]byte(t.at.Text))
		n, err := whole(value)
		c.check(t.at, err)
		return constant(some(n))
	}
	return apply(c.asNumber(t), func(b *Batch, row int32, x number) optional[int] {
		n, err := whole(x.value)
		if err != nil {
			b.failIn(row, t.at, err)
		}
		return optional[int]{n, x.present}
	})
}

func whole(d decimal.Decimal) (int, error) {
	n, fits := d.Int64()
	switch {
	case d.Trim().Scale() > 0:
		return 0, fmt.Errorf("%.40s is not a whole number", d)
	case !fits:
		return d.Sign() * maxWhole, nil
	}
	return int(min(max(n, -maxWhole), maxWhole)), nil
}

// as converts a term to a kind.
func (c *compiler) as(k kind, t term) term {
	switch k {
	case t.kind:
		return t
	case truthKind:
		t.truth = c.asTruth(t)
	case numberKind:
		t.number = c.asNumber(t)
	case dateKind:
		t.time = c.asTime(t)
	case timestampKind:
		t.time = lift(c.asTime(t), datetime.Time.Timestamp)
	default:
		t.text = t.asText()
	}
	t.kind, t.cheap = k, false
	return t
}

// lift applies a function that keeps a blank blank.
func lift[T any](x node[optional[T]], f func(T) T) node[optional[T]] {
	return apply(x, func(_ *Batch, _ int32, x optional[T]) optional[T] { return optional[T]{f(x.value), x.present} })
}

// isBlank tests a term of any kind.
func (t term) isBlank() node[truth] {
	switch {
	case t.kind == truthKind:
		return absent(t.truth)
	case t.kind == numberKind:
		return absent(t.number)
	case t.kind.isTime():
		return absent(t.time)
	}
	return apply(t.asText(), func(b *Batch, _ int32, x sdk.Span) truth { return some(b.isBlank(x)) })
}

func absent[T any](x node[optional[T]]) node[truth] {
	return apply(x, func(_ *Batch, _ int32, x optional[T]) truth { return some(!x.present) })
}
