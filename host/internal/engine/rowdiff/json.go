package rowdiff

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Rows are written as Python's json.dumps writes them with sorted keys and no ASCII escapes,
// which encoding/json cannot be made to do. Bytes that are not UTF-8 stay as they are.

const (
	wordBytes = 8
	// overrun is how far past its text a copy may read and write.
	overrun = 32
)

// A rowObject writes one side's rows as JSON objects.
type rowObject struct {
	members   []member
	leadBytes int
}

type member struct {
	// lead is what stands between the previous value and this one, with room for an overrun.
	lead   []byte
	column int
}

func newRowObject(columns []Column, side int) rowObject {
	var object []member
	for i := range columns {
		object = append(object, member{column: i})
	}
	name := func(m member) string { return columns[m.column].Name[side] }
	slices.SortStableFunc(object, func(a, b member) int { return cmp.Compare(name(a), name(b)) })
	object = slices.CompactFunc(object, func(a, b member) bool { return name(a) == name(b) })
	opening, leadBytes := "{", 0
	for i := range object {
		object[i].lead = slices.Grow(append(appendJSONString([]byte(opening), name(object[i])), `: "`...), overrun)
		opening, leadBytes = `", `, leadBytes+len(object[i].lead)
	}
	return rowObject{object, leadBytes}
}

// append writes a row whose cells have at most size bytes in all, and each overrun bytes of
// capacity past its end.
func (object *rowObject) append(dst []byte, cells [][]byte, size int) []byte {
	room := object.leadBytes + size + overrun
	for rest := object.members; len(rest) > 0; {
		dst = slices.Grow(dst, room)
		written, done := putPlainMembers(dst[len(dst):cap(dst)], rest, cells)
		if dst, rest = dst[:len(dst)+written], rest[done:]; len(rest) > 0 {
			dst, rest = appendJSONText(append(dst, rest[0].lead...), cells[rest[0].column]), rest[1:]
		}
	}
	return append(dst, '"', '}')
}

// putPlainMembersPortable writes members until it meets one whose cell needs an escape.
func putPlainMembersPortable(dst []byte, object []member, cells [][]byte) (size, done int) {
	for i, m := range object {
		at := size + copy(dst[size:], m.lead)
		if !copyPlain(dst[at:], cells[m.column]) {
			return size, i
		}
		size = at + len(cells[m.column])
	}
	return size, len(object)
}

// copyPlain copies a cell a word at a time, and reports whether it needs no escapes.
func copyPlain(dst, cell []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found uint64
	for done := 0; done < len(cell); done += wordBytes {
		word := binary.LittleEndian.Uint64(cell[done : done+wordBytes])
		binary.LittleEndian.PutUint64(dst[done:], word)
		// A borrow can flag a later byte wrongly, but only after one that is rightly flagged.
		special := ((word - ones*' ') | (word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones)) &^ word
		found |= special & (highs >> (8 * uint(max(done+wordBytes-len(cell), 0)) & 63))
	}
	return found == 0
}

func appendJSONString[T string | []byte](dst []byte, text T) []byte {
	return append(appendJSONText(append(dst, '"'), text), '"')
}

func appendJSONText[T string | []byte](dst []byte, text T) []byte {
	const hex, short = "0123456789abcdef", "btn.fr"
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case '\b' <= c && c <= '\r' && c != '\v':
			dst = append(dst, '\\', short[c-'\b'])
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return dst
}
