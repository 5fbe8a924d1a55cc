// Package phrase makes the lines of text in a report, keeping users' text apart from our own so
// that no format can take it for markup.
package phrase

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/figure"
)

// A Phrase is a line of a report. It holds no control character and is valid UTF-8.
type Phrase []Span

// A Span is a piece of a Phrase.
type Span struct {
	Text string
	// Literal is set for text that is not ours.
	Literal bool
}

// Of joins phrases, counts and words of our own.
func Of(parts ...any) (p Phrase) {
	for _, part := range parts {
		switch part := part.(type) {
		case Phrase:
			p = append(p, part...)
		case string:
			p = append(p, Span{Text: part})
		default:
			p = append(p, Span{Text: figure.Grouped(fmt.Sprint(part))})
		}
	}
	return p
}

// Cell shows a user's cell or name in about limit characters.
func Cell(cell string, limit int) Phrase { return literal(visible(cell, limit, isHidden)) }

// Message shows a message or a path, which may quote users' text but is not compared with any.
func Message(text string, limit int) Phrase {
	if text == "" {
		return nil
	}
	return literal(escape(text, limit, false, isHidden))
}

// Pair shows two unequal cells so that they look unequal.
func Pair(left, right string, limit int) (Phrase, Phrase) {
	left, right = visiblePair(left, right, limit)
	return literal(left), literal(right)
}

func literal(text string) Phrase { return Phrase{{text, true}} }

func (p Phrase) String() string {
	if len(p) == 1 {
		return p[0].Text
	}
	var line strings.Builder
	for _, s := range p {
		line.WriteString(s.Text)
	}
	return line.String()
}

// Join puts a separator between phrases.
func Join(phrases []Phrase, separator string) (p Phrase) {
	for i, next := range phrases {
		if i > 0 {
			p = append(p, Span{Text: separator})
		}
		p = append(p, next...)
	}
	return p
}

// List joins the shown items of a list of total items, and counts the rest.
func List(shown []Phrase, total int) Phrase {
	if total > len(shown) {
		return Of(Join(shown, ", "), " and ", total-len(shown), " more")
	}
	return Join(shown, ", ")
}

// Count gives "1 row" or "2 rows".
func Count[N int | int64](n N, noun string) Phrase { return Of(n, " "+Plural(n, noun)) }

// Plural gives the noun for n things.
func Plural[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "ch"):
		return noun + "es"
	}
	return noun + "s"
}
