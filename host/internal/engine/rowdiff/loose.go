package rowdiff

import (
	"encoding/binary"

	"github.com/tieout/tieout/sdk"
)

// foldBytes divides the length of what foldASCII is given.
const foldBytes = 32

// foldASCII copies text with its ASCII letters in lower case, and reports whether all of it is ASCII.
func foldASCII(dst, text []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var all uint64
	for dst = dst[:len(text)]; len(text) >= 8 && len(dst) >= 8; dst, text = dst[8:], text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ highs
		capitals := (low + ones*(0x80-'A')) &^ (low + ones*(0x7F-'Z')) &^ word & highs
		binary.LittleEndian.PutUint64(dst, word|capitals>>2)
		all |= word
	}
	return all&highs == 0
}

// trimSpans sets each span to the next of cells[0], cells[stride] and so on, less any ASCII white
// space around it.
func trimSpans(spans []sdk.Span, data []byte, cells []sdk.Span, stride int) {
	isSpace := func(c byte) bool { return c <= ' ' && (c == ' ' || c-'\t' <= '\r'-'\t') }
	for i := range spans {
		cell := cells[i*stride]
		for cell.Len > 0 && isSpace(data[cell.Off+cell.Len-1]) {
			cell.Len--
		}
		for cell.Len > 0 && isSpace(data[cell.Off]) {
			cell.Off, cell.Len = cell.Off+1, cell.Len-1
		}
		spans[i] = cell
	}
}
