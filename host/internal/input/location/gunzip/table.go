package gunzip

import "math/bits"

// A table maps the next bits of the input to an entry, which is laid out like this:
const (
	// takenMask has the number of bits that the symbol takes, with its extra ones.
	takenMask = 63
	// From codeShift on, four bits have the length of its code alone, or how many literals it holds.
	codeShift = 8
	isEnd     = 1 << 12
	// A longer code goes on in the subtable at the entry's value.
	isSubtable = 1 << 13
	// isSpecial is set with either of those two, and alone for a code that means nothing.
	isSpecial = 1 << 14
	isLiteral = 1 << 15
	// From valueShift on are one or two literals, or the least length or distance.
	valueShift = 16
)

const (
	longestCode  = 15
	lengthBits   = 11
	distanceBits = 8
	// The sizes leave room for a subtable for every two symbols.
	lengthEntries   = 1 << 13
	distanceEntries = 1 << 12
)

func literalEntry(symbol, length uint32) uint32 {
	return symbol<<valueShift | isLiteral | 1<<codeShift | length
}

func lengthEntry(symbol, length uint32) uint32 {
	switch {
	case symbol < 256:
		return literalEntry(symbol, length)
	case symbol == 256:
		return isSpecial | isEnd | length
	case symbol == 285:
		return rangeEntry(258, 0, length)
	case symbol > 285:
		return isSpecial
	case symbol < 265:
		return rangeEntry(symbol-254, 0, length)
	}
	extra := (symbol - 261) / 4
	return rangeEntry((4+(symbol-261)%4)<<extra+3, extra, length)
}

func distanceEntry(symbol, length uint32) uint32 {
	switch {
	case symbol > 29:
		return isSpecial
	case symbol < 4:
		return rangeEntry(symbol+1, 0, length)
	}
	extra := symbol/2 - 1
	return rangeEntry((2+symbol%2)<<extra+1, extra, length)
}

func rangeEntry(least, extra, length uint32) uint32 {
	return least<<valueShift | length<<codeShift | (length + extra)
}

func (d *decoder) buildTables(lengths, distances []byte) error {
	if !buildTable(d.lengths[:], lengthBits, lengths, lengthEntry) || !buildTable(d.distances[:], distanceBits, distances, distanceEntry) {
		return ErrCorrupt
	}
	// Digits have short codes, so two often fit in one entry. Going down leaves the second as yet single.
	for i := 1<<lengthBits - 1; i >= 0; i-- {
		first := d.lengths[i]
		second := d.lengths[i>>(first&takenMask)]
		if first&second&isLiteral != 0 && first&takenMask+second&takenMask <= lengthBits {
			d.lengths[i] = first + second>>valueShift<<(valueShift+8) + 1<<codeShift + second&takenMask
		}
	}
	return nil
}

// buildTable fills a table from the length of each symbol's code, and reports whether those make
// a code. As zlib does, it allows one that is incomplete only if it has at most a single bit.
func buildTable(table []uint32, width uint32, lengths []byte, entry func(symbol, length uint32) uint32) bool {
	var counts, next [longestCode + 1]uint32
	for _, length := range lengths {
		counts[length]++
	}
	unused, code := counts[0], uint32(0)
	for length := 1; length <= longestCode; length++ {
		next[length] = code << 1
		code = next[length] + counts[length]
	}
	if code != 1<<longestCode && (counts[1] > 1 || int(unused+counts[1]) < len(lengths)) {
		return false
	}
	for i := range table[:1<<width] {
		table[i] = isSpecial
	}
	free, subtableSize := uint32(1)<<width, uint32(1)<<(longestCode-width)
	for symbol, size := range lengths {
		if size == 0 {
			continue
		}
		length, part := uint32(size), table[:1<<width]
		index := bits.Reverse32(next[length]) >> (32 - length)
		if next[length]++; length > width {
			link := &part[index%(1<<width)]
			if *link&isSubtable == 0 {
				*link, free = free<<valueShift|isSpecial|isSubtable|width, free+subtableSize
			}
			part, index, length = table[*link>>valueShift:][:subtableSize], index>>width, length-width
		}
		for e := entry(uint32(symbol), length); int(index) < len(part); index += 1 << length {
			part[index] = e
		}
	}
	return true
}
