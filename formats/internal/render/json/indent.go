package json

import (
	"fmt"
	"unicode/utf8"

	"github.com/tieout/tieout/formats/internal/render/phrase"
)

// An indenter lays out compact JSON as json.Indent does, but a piece at a time. That function
// also validates its input again, which doubles the time of a report with many groups.
type indenter struct {
	depth int
	// opened says that the last byte opened an object or an array.
	opened bool
}

// indent appends a piece of valid JSON that ends outside any string.
func (n *indenter) indent(to, compact []byte) []byte {
	for i := 0; i < len(compact); i++ {
		c := compact[i]
		closes := c == '}' || c == ']'
		if closes {
			n.depth--
		}
		if closes != n.opened { // an empty container stays on its line
			to = n.newLine(to)
		}
		to, n.opened = append(to, c), c == '{' || c == '['
		switch c {
		case '{', '[':
			n.depth++
		case ',':
			to = n.newLine(to)
		case ':':
			to = append(to, ' ')
		case '"':
			to, i = appendString(to, compact, i+1)
		}
	}
	return to
}

func (n *indenter) newLine(to []byte) []byte {
	to = append(to, '\n')
	for range n.depth {
		to = append(to, ' ', ' ')
	}
	return to
}

// appendString copies a string through its closing quote, and returns the place of that. It escapes
// the characters that encoding/json leaves, but a terminal would obey.
func appendString(to, compact []byte, start int) ([]byte, int) {
	i := start
	for ; compact[i] != '"'; i++ {
		switch c := compact[i]; {
		case c == '\\':
			i++
		case c > '~':
			if r, size := utf8.DecodeRune(compact[i:]); phrase.IsControl(r) {
				to, start = fmt.Appendf(to, `%s\u%04x`, compact[start:i], r), i+size
			}
		}
	}
	return append(to, compact[start:i+1]...), i
}
