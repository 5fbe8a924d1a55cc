package match

import (
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
)

// A row is stored between the scan and its group's turn as: a byte of flags, its number, day and
// amount, the parts that the flags announce, and its cells.
type row struct {
	number   int64 // in its source, where the header is row 1
	day      int32
	amount   decimal.Decimal
	blank    bool
	currency notation.Currency
	// excluded has a bit for each declared pass whose filter leaves the row out. It may end early.
	excluded []byte
	// origin is set for a carried row.
	origin origin
	cells  []byte // packed
}

// An origin is where a carried row comes from.
type origin struct {
	source int // in prior.Sources, where no carried row's is 0
	// order is the row's place among its side's carried rows.
	order int64
	item  item
}

const (
	isBlank = 1 << iota
	hasCurrency
	isFiltered
	isCarried
)

// appendHead appends all of a row but its cells, which are to follow after their length.
func (r *row) appendHead(dst []byte) []byte {
	flags := len(dst)
	dst = binary.LittleEndian.AppendUint32(binary.AppendUvarint(append(dst, 0), uint64(r.number)), uint32(r.day))
	if dst = r.amount.Append(dst); r.blank {
		dst[flags] |= isBlank
	}
	if r.currency != 0 {
		dst[flags] |= hasCurrency
		dst = binary.LittleEndian.AppendUint64(dst, uint64(r.currency))
	}
	if len(r.excluded) > 0 {
		dst[flags] |= isFiltered
		dst = pack.Append(dst, r.excluded)
	}
	if r.origin.source != 0 {
		dst[flags] |= isCarried
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(r.origin.source)), uint64(r.origin.order))
		dst = binary.LittleEndian.AppendUint64(dst, uint64(r.origin.item))
	}
	return dst
}

// cut reads the row that stored starts with.
func (r *row) cut(stored []byte) (rest []byte) {
	flags := stored[0]
	number, rest := pack.CutNumber(stored[1:])
	*r = row{number: int64(number), day: int32(binary.LittleEndian.Uint32(rest)), blank: flags&isBlank != 0}
	r.amount, rest = decimal.Decode(rest[4:])
	if flags&hasCurrency != 0 {
		r.currency, rest = notation.Currency(binary.LittleEndian.Uint64(rest)), rest[8:]
	}
	if flags&isFiltered != 0 {
		r.excluded, rest = pack.Cut(rest)
	}
	if flags&isCarried != 0 {
		r.origin.source, rest = pack.CutNumber(rest)
		number, rest = pack.CutNumber(rest)
		r.origin.order, r.origin.item, rest = int64(number), item(binary.LittleEndian.Uint64(rest)), rest[8:]
	}
	length := binary.LittleEndian.Uint32(rest)
	r.cells = rest[4 : 4+length]
	return rest[4+length:]
}

// cellAt returns one of some packed cells, or nothing if they end before it.
func cellAt(cells []byte, position int) (cell []byte) {
	for ; position >= 0 && len(cells) > 0; position-- {
		if cell, cells = pack.Cut(cells); position == 0 {
			return cell
		}
	}
	return cells[:0]
}

// An item identifies a row by its side, its cells and its place among identical rows. Results and
// files of decisions hold items, so how they are made must never change.
type item uint64

const (
	itemDigits = 12
	itemBits   = 5 * itemDigits
	// An item starts with its side's letter, so that no spreadsheet takes it for a number.
	itemSides    = "LR"
	itemAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"
)

func hashCells(packed []byte) uint64 { return xxh3.Hash(packed) }

func newItem(side int, cells uint64, place int32) item {
	if place > 0 {
		var both [12]byte
		cells = xxh3.Hash(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(both[:0], cells), uint32(place)))
	}
	return item(uint64(side)<<itemBits | cells>>(64-itemBits))
}

func (i item) side() int { return int(i >> itemBits) }

func (i item) append(dst []byte) []byte {
	text := [1 + itemDigits]byte{itemSides[i.side()]}
	for at := itemDigits; at > 0; at, i = at-1, i>>5 {
		text[at] = itemAlphabet[i&31]
	}
	return append(dst, text[:]...)
}

func (i item) String() string { return string(i.append(nil)) }

func parseItem(text string) (_ item, ok bool) {
	if len(text) != 1+itemDigits {
		return 0, false
	}
	value := strings.Index(itemSides, strings.ToUpper(text[:1]))
	parsed := item(value)
	for _, digit := range []byte(strings.ToLower(text[1:])) {
		next := strings.IndexByte(itemAlphabet, digit)
		parsed, value = parsed<<5|item(next), min(value, next)
	}
	return parsed, value >= 0
}
