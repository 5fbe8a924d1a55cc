package rowdiff

import (
	"encoding/binary"

	"github.com/tieout/tieout/sdk"
)

// foldBytes divides the length of what foldASCII is given.
const foldBytes = 32

// foldASCIIPortable copies text with its ASCII letters in lower case, and reports whether all of it is ASCII.
func foldASCIIPortable(dst, text []byte) bool {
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

// addTrimmedPortable is addPortable for the cells less any ASCII white space around them.
func (h *hasher) addTrimmedPortable(states []uint64, data []byte, cells []sdk.Span, stride int) {
	isSpace := func(c byte) bool { return c <= ' ' && (c == ' ' || c-'\t' <= '\r'-'\t') }
	for i, state := range states {
		at := int(cells[i*stride].Off)
		end := at + int(cells[i*stride].Len)
		for at < end && isSpace(data[end-1]) {
			end--
		}
		for at < end && isSpace(data[at]) {
			at++
		}
		states[i] = h.hash(state, data, at, end)
	}
}
