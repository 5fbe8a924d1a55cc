package expr

import (
	"bytes"
	"errors"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// Functions of text count characters, and a byte that is not UTF-8 as one, which they leave as it is.

// concat joins texts. A blank cell is empty.
func concat(at *syntax.Node, args []term) term {
	var joined node[sdk.Span]
	for _, arg := range args {
		next := arg.asText()
		if arg.kind == cellKind {
			next = apply(next, func(b *Batch, _ int32, x sdk.Span) sdk.Span {
				if b.isBlank(x) {
					return sdk.Span{}
				}
				return x
			})
		}
		if joined == nil {
			joined = next
			continue
		}
		joined = apply2(joined, next, func(b *Batch, row int32, x, y sdk.Span) sdk.Span {
			start := len(b.Data)
			if b.reserve(row, int(x.Len)+int(y.Len), at) {
				b.Data = append(append(b.Data, b.bytes(x)...), b.bytes(y)...)
			}
			return b.since(start)
		})
	}
	return textual(joined)
}

func cut(s sdk.Span, from, to int) sdk.Span {
	return sdk.Span{Off: s.Off + uint32(from), Len: uint32(to - from)}
}

// skip returns the length in bytes of the first n characters.
func skip(text []byte, n int) (at int) {
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

func (*compiler) trim(_ *syntax.Node, args []term) term {
	return textual(apply(args[0].asText(), func(b *Batch, _ int32, x sdk.Span) sdk.Span {
		text := bytes.TrimRightFunc(b.bytes(x), unicode.IsSpace)
		return cut(x, len(text)-len(bytes.TrimSpace(text)), len(text))
	}))
}

func (*compiler) ltrim(_ *syntax.Node, args []term) term {
	return textual(apply2(args[0].asText(), args[1].asText(), func(b *Batch, _ int32, x, characters sdk.Span) sdk.Span {
		rest := bytes.TrimLeft(b.bytes(x), string(b.bytes(characters)))
		return cut(x, int(x.Len)-len(rest), int(x.Len))
	}))
}

func (*compiler) changeCase(at *syntax.Node, args []term) term {
	change := unicode.ToLower
	if at.Text == "upper" {
		change = unicode.ToUpper
	}
	return textual(apply(args[0].asText(), func(b *Batch, row int32, x sdk.Span) sdk.Span {
		start := len(b.Data)
		if b.reserve(row, int(x.Len), at) {
			b.Data = appendMapped(b.Data, b.bytes(x), change)
		}
		return b.since(start)
	}))
}

func appendMapped(dst, text []byte, change func(rune) rune) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError {
			dst = append(dst, text[:size]...)
		} else {
			dst = utf8.AppendRune(dst, change(r))
		}
		text = text[size:]
	}
	return dst
}

func (*compiler) length(_ *syntax.Node, args []term) term {
	return numeric(apply(args[0].asText(), func(b *Batch, _ int32, x sdk.Span) number {
		return some(decimal.FromInt(int64(utf8.RuneCount(b.bytes(x)))))
	}))
}

// leftOrRight takes a negative count as so many characters to leave out at the other end.
func (c *compiler) leftOrRight(at *syntax.Node, args []term) term {
	left := at.Text == "left"
	return textual(apply2(args[0].asText(), c.asWhole(args[1]), func(b *Batch, _ int32, x sdk.Span, count optional[int]) sdk.Span {
		text, n := b.bytes(x), count.value
		if n < 0 {
			n = max(utf8.RuneCount(text)+n, 0)
		}
		switch {
		case !count.present:
			return sdk.Span{}
		case left:
			return cut(x, 0, skip(text, n))
		}
		return cut(x, skip(text, utf8.RuneCount(text)-n), len(text))
	}))
}

// substr counts positions before the first as SQL does: they are there, but hold nothing.
func (c *compiler) substr(at *syntax.Node, args []term) term {
	count := constant(some(maxWhole))
	if len(args) > 2 {
		count = c.asWhole(args[2])
	}
	return textual(apply3(args[0].asText(), c.asWhole(args[1]), count, func(b *Batch, row int32, x sdk.Span, from, count optional[int]) sdk.Span {
		if !from.present || !count.present {
			return sdk.Span{}
		}
		if count.value < 0 {
			b.failIn(row, at, errors.New("the length is negative"))
		}
		text := b.bytes(x)
		start := skip(text, from.value-1)
		return cut(x, start, start+skip(text[start:], count.value+min(from.value-1, 0)))
	}))
}

// lpad cuts a text that is too long, as SQL does.
func (c *compiler) lpad(at *syntax.Node, args []term) term {
	return textual(apply3(args[0].asText(), c.asWhole(args[1]), args[2].asText(), func(b *Batch, row int32, x sdk.Span, n optional[int], fill sdk.Span) sdk.Span {
		text, filler := b.bytes(x), b.bytes(fill)
		missing := n.value - utf8.RuneCount(text)
		switch {
		case !n.present:
			return sdk.Span{}
		case missing <= 0 || len(filler) == 0:
			return cut(x, 0, skip(text, n.value))
		}
		start, each := len(b.Data), utf8.RuneCount(filler)
		if b.reserve(row, (missing/each+1)*len(filler)+len(text), at) {
			for ; missing > 0; missing -= each {
				b.Data = append(b.Data, filler[:skip(filler, missing)]...)
			}
			b.Data = append(b.Data, text...)
		}
		return b.since(start)
	}))
}

func (*compiler) replace(at *syntax.Node, args []term) term {
	return textual(apply3(args[0].asText(), args[1].asText(), args[2].asText(), func(b *Batch, row int32, x, old, with sdk.Span) sdk.Span {
		text, start := b.bytes(x), len(b.Data)
		count := bytes.Count(text, b.bytes(old))
		if count == 0 || old.Len == 0 {
			return x
		}
		if !b.reserve(row, len(text)+count*int(with.Len), at) {
			return sdk.Span{}
		}
		for range count {
			before, after, _ := bytes.Cut(text, b.bytes(old))
			b.Data, text = append(append(b.Data, before...), b.bytes(with)...), after
		}
		b.Data = append(b.Data, text...)
		return b.since(start)
	}))
}

// splitPart counts from the end for a negative part.
func (c *compiler) splitPart(at *syntax.Node, args []term) term {
	return textual(apply3(args[0].asText(), args[1].asText(), c.asWhole(args[2]), func(b *Batch, row int32, x, by sdk.Span, part optional[int]) sdk.Span {
		text, separator, n := b.bytes(x), b.bytes(by), part.value
		switch {
		case !part.present:
			return sdk.Span{}
		case n == 0:
			b.failIn(row, at, errors.New("parts are counted from 1"))
		case len(separator) == 0 && (n == 1 || n == -1):
			return x
		case len(separator) == 0:
			return sdk.Span{}
		case n < 0:
			n += bytes.Count(text, separator) + 2
		}
		for found := true; found && n > 0; n-- {
			from := int(x.Len) - len(text)
			var piece []byte
			if piece, text, found = bytes.Cut(text, separator); n == 1 {
				return cut(x, from, from+len(piece))
			}
		}
		return sdk.Span{}
	}))
}
