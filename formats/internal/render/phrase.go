package render

import (
	"fmt"
	"strconv"
	"strings"
)

// A phrase is a line of a report. It holds no control character and is valid UTF-8.
type phrase []span

type span struct {
	text string
	// literal marks text that is not ours, which a renderer must keep from becoming markup.
	literal bool
}

// say joins phrases, counts and words of our own.
func say(parts ...any) (p phrase) {
	for _, part := range parts {
		switch part := part.(type) {
		case phrase:
			p = append(p, part...)
		case string:
			p = append(p, span{text: part})
		default:
			p = append(p, span{text: grouped(fmt.Sprint(part))})
		}
	}
	return p
}

func literal(text string) phrase { return phrase{{text, true}} }

func (p phrase) String() string {
	if len(p) == 1 {
		return p[0].text
	}
	var line strings.Builder
	for _, s := range p {
		line.WriteString(s.text)
	}
	return line.String()
}

func join(phrases []phrase, separator string) (p phrase) {
	for i, next := range phrases {
		if i > 0 {
			p = append(p, span{text: separator})
		}
		p = append(p, next...)
	}
	return p
}

// count gives "1 row" or "2 rows".
func count[N int | int64](n N, noun string) phrase {
	if n != 1 {
		noun += "s"
	}
	return say(n, " "+noun)
}

// value shows a user's cell or name.
func (l limits) value(cell string) phrase { return literal(visible(cell, l.cell, isHidden)) }

// sentence shows a message or a path, which may quote users' text but is not compared with any.
func (l limits) sentence(text string) phrase {
	if text == "" {
		return nil
	}
	return literal(escape(text, l.sentenceLength, false, isHidden))
}

// list shows the first few of some cells or names.
func (l limits) list(cells []string) phrase {
	var shown []phrase
	for _, cell := range first(cells, l.names) {
		shown = append(shown, l.value(cell))
	}
	return listOf(shown, len(cells))
}

func listOf(shown []phrase, total int) phrase {
	if total > len(shown) {
		return say(join(shown, ", "), " and ", total-len(shown), " more")
	}
	return join(shown, ", ")
}

// amount shows an exact decimal.
func (l limits) amount(decimal string) phrase {
	if len(decimal) > l.sentenceLength {
		return say(compact(decimal))
	}
	return say(grouped(decimal))
}

// change shows an exact decimal with its sign.
func (l limits) change(decimal string) phrase {
	return say(plus(decimal) + l.amount(decimal).String())
}

func plus(decimal string) string {
	if isZero(decimal) || decimal[0] == '-' {
		return ""
	}
	return "+"
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// grouped puts commas between the thousands of a plain decimal.
func grouped(decimal string) string {
	digits := strings.TrimPrefix(decimal, "-")
	whole, _, _ := strings.Cut(digits, ".")
	shown := []byte(decimal[:len(decimal)-len(digits)])
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			shown = append(shown, ',')
		}
		shown = append(shown, whole[i])
	}
	return string(shown) + digits[len(whole):]
}

// compact shortens a plain decimal of any length to its leading digits, as in 1.23M or 4.56e-30.
func compact(decimal string) string {
	unsigned := strings.TrimPrefix(decimal, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return "0"
	}
	exponent := len(digits) - len(fraction) - 1
	leading, _ := strconv.ParseFloat(decimal[:len(decimal)-len(unsigned)]+digits[:1]+"."+digits[1:min(len(digits), 17)], 64)
	if exponent < -3 || exponent >= 15 {
		return fmt.Sprintf("%.2fe%d", leading, exponent)
	}
	thousands := max(exponent, 0) / 3
	scaled, _ := strconv.ParseFloat(fmt.Sprintf("%ve%d", leading, exponent-3*thousands), 64)
	return fmt.Sprintf("%.4g%s", scaled, [...]string{"", "k", "M", "B", "T"}[thousands])
}

// percent never rounds a part to nothing or to the whole.
func percent(part, whole int64) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	switch {
	case part > 0 && share < 0.05:
		return "<0.1%"
	case part < whole && share >= 99.95:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", share)
}

func size(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	scaled, unit := float64(bytes)/1000, 0
	for ; scaled >= 999.95; unit++ {
		scaled /= 1000
	}
	return fmt.Sprintf("%.1f %cB", scaled, "kMGTPE"[unit])
}
