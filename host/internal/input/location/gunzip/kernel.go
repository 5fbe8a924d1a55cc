package gunzip

import "encoding/binary"

const (
	historyBytes = 32 << 10
	inBytes      = 64 << 10
	outLimit     = 160 << 10
	// One step of a kernel reads less than inMargin bytes, and writes less than outMargin.
	inMargin  = 32
	outMargin = 320
)

// A decoder is what a kernel works on.
type decoder struct {
	bits   uint64 // the next of the input, from the lowest on
	count  uint   // of those
	ip, op int    // the next bytes of in and out
	floor  int    // where in out the member starts, if that is still there

	lengths   [lengthEntries]uint32
	distances [distanceEntries]uint32
	in        [inBytes + inMargin]byte
	out       [outLimit + outMargin]byte
}

// A status says why a kernel returned.
type status int

const (
	atLimit status = iota
	endOfBlock
	corrupt
)

// decodePortably decodes a block's symbols until ip is at inLimit or op at outLimit. It takes at
// least one step, which is some literals, or a match or the block's end with any literals before it.
func decodePortably(d *decoder, inLimit int) (result status) {
	bits, count, ip, op := d.bits, d.count, d.ip, d.op
	refill := func() {
		bits |= binary.LittleEndian.Uint64(d.in[ip:]) << (count & 63)
		ip, count = ip+int(63-count)>>3, count|56
	}
	take := func(entry uint32) {
		bits, count = bits>>(entry&takenMask), count-uint(entry&takenMask)
	}
	takeLiterals := func(entry uint32) {
		binary.LittleEndian.PutUint16(d.out[op:], uint16(entry>>valueShift))
		op += int(entry >> codeShift & 3)
		take(entry)
	}
	takeRange := func(entry uint32) int {
		extra := bits & (1<<(entry&takenMask) - 1) >> (entry >> codeShift & 15)
		take(entry)
		return int(entry>>valueShift) + int(extra)
	}
	for more := true; more; more = ip < inLimit && op < outLimit {
		refill()
		entry := d.lengths[bits%(1<<lengthBits)]
		if entry&isLiteral != 0 {
			takeLiterals(entry)
			if entry = d.lengths[bits%(1<<lengthBits)]; entry&isLiteral != 0 {
				takeLiterals(entry)
				continue
			}
			refill()
		}
		if entry&isSpecial != 0 {
			if entry&isSubtable != 0 {
				take(entry)
				entry = d.lengths[uint64(entry>>valueShift)+bits%(1<<(longestCode-lengthBits))]
			}
			if entry&isLiteral != 0 {
				takeLiterals(entry)
				continue
			}
			if entry&isSpecial != 0 {
				if result = corrupt; entry&isEnd != 0 {
					take(entry)
					result = endOfBlock
				}
				break
			}
		}
		length := takeRange(entry)
		if entry = d.distances[bits%(1<<distanceBits)]; entry&isSubtable != 0 {
			take(entry)
			entry = d.distances[uint64(entry>>valueShift)+bits%(1<<(longestCode-distanceBits))]
		}
		from := op - takeRange(entry)
		if entry&isSpecial != 0 || from < d.floor {
			result = corrupt
			break
		}
		if op-from >= 8 {
			for i := 0; i < length; i += 8 {
				binary.LittleEndian.PutUint64(d.out[op+i:], binary.LittleEndian.Uint64(d.out[from+i:]))
			}
		} else {
			for i := range length {
				d.out[op+i] = d.out[from+i]
			}
		}
		op += length
	}
	d.bits, d.count, d.ip, d.op = bits, count, ip, op
	return result
}
