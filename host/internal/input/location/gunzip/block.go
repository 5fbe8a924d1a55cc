package gunzip

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// peek returns the next bits, of which at least n count if the source has them.
func (r *Reader) peek(n uint) uint64 {
	for ; r.count < n && r.fill(1); r.ip++ {
		r.bits, r.count = r.bits|uint64(r.in[r.ip])<<r.count, r.count+8
	}
	return r.bits
}

// take takes a number of n bits.
func (r *Reader) take(n uint) (int, error) {
	value := r.peek(n) & (1<<n - 1)
	if r.count < n {
		return 0, r.cutOff()
	}
	r.bits, r.count = r.bits>>n, r.count-n
	return int(value), nil
}

func (r *Reader) blockHeader() error {
	if r.lastBlock {
		return r.memberTrailer()
	}
	header, err := r.take(3)
	if err != nil {
		return err
	}
	switch r.lastBlock, r.step = header&1 != 0, r.codedBlock; header >> 1 {
	case 0:
		return r.storedHeader()
	case 1:
		return r.fixedCodes()
	case 2:
		return r.dynamicCodes()
	}
	return ErrCorrupt
}

func (r *Reader) storedHeader() error {
	header, err := r.bytes(4)
	if err != nil {
		return err
	}
	length := binary.LittleEndian.Uint16(header)
	if r.stored, r.step = int(length), r.storedBlock; ^length != binary.LittleEndian.Uint16(header[2:]) {
		return ErrCorrupt
	}
	return nil
}

func (r *Reader) storedBlock() error {
	if r.stored == 0 {
		r.step = r.blockHeader
		return nil
	}
	if !r.fill(1) {
		return r.cutOff()
	}
	n := copy(r.out[r.op:outLimit], r.in[r.ip:min(r.ip+r.stored, r.filled)])
	r.ip, r.op, r.stored = r.ip+n, r.op+n, r.stored-n
	return nil
}

func (r *Reader) fixedCodes() error {
	if r.fixed {
		return nil
	}
	r.fixed = true
	run := func(length byte, symbols int) []byte { return bytes.Repeat([]byte{length}, symbols) }
	return r.buildTables(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), run(5, 32))
}

func (r *Reader) dynamicCodes() error {
	const mostLengths, mostDistances, codeBits = 286, 30, 7
	r.fixed = false
	header, err := r.take(14)
	lengths, distances := header&31+257, header>>5&31+1
	order := [...]byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]byte
	for i := 0; i < header>>10+4 && err == nil; i++ {
		var length int
		length, err = r.take(3)
		own[order[i]] = byte(length)
	}
	if err != nil {
		return err
	}
	var table [1 << codeBits]uint32
	if lengths > mostLengths || distances > mostDistances || !buildTable(table[:], codeBits, own[:], literalEntry) {
		return ErrCorrupt
	}
	all := make([]byte, 0, mostLengths+mostDistances)
	for len(all) < lengths+distances && err == nil {
		all, err = r.appendCodeLengths(all, table[r.peek(codeBits)%(1<<codeBits)])
	}
	switch {
	case err != nil:
		return err
	case len(all) > lengths+distances:
		return ErrCorrupt
	}
	return r.buildTables(all[:lengths], all[lengths:])
}

// appendCodeLengths takes one symbol of the code in which a block's codes are written.
func (r *Reader) appendCodeLengths(all []byte, entry uint32) ([]byte, error) {
	const repeat, fewZeros, manyZeros = 16, 17, 18
	if _, err := r.take(uint(entry & takenMask)); err != nil {
		return nil, err
	}
	length, least, extra := byte(entry>>valueShift), 1, uint(0)
	switch {
	case entry&isLiteral == 0, length == repeat && len(all) == 0:
		return nil, ErrCorrupt
	case length == repeat:
		length, least, extra = all[len(all)-1], 3, 2
	case length == fewZeros:
		length, least, extra = 0, 3, 3
	case length == manyZeros:
		length, least, extra = 0, 11, 7
	}
	more, err := r.take(extra)
	for range least + more {
		all = append(all, length)
	}
	return all, err
}

// codedBlock runs the kernel. Near the source's end, that is one step at a time, so that a step
// which went past the end can be taken back.
func (r *Reader) codedBlock() error {
	r.fill(2 * inMargin)
	before := r.op
	status := r.decode(&r.decoder, r.filled-inMargin)
	r.ip, r.count = r.ip-int(r.count/8), r.count%8
	switch r.bits &= 1<<r.count - 1; {
	case r.ip > r.filled:
		r.op = before
		return r.cutOff()
	case status == corrupt:
		return ErrCorrupt
	case status == endOfBlock:
		r.step = r.blockHeader
	}
	return nil
}
