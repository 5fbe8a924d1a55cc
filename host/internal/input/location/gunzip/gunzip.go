// Package gunzip decompresses gzip (RFC 1952 and 1951). On tables, decompression takes most of a
// run's time, and the libraries' decoders, which take their input a byte at a time, are half as fast.
package gunzip

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

// Faults in the data. One that is cut off gives io.ErrUnexpectedEOF.
var (
	ErrHeader   = errors.New("a member does not start with a gzip header")
	ErrCorrupt  = errors.New("a block cannot be decoded")
	ErrChecksum = errors.New("its checksum is wrong")
)

// A Reader yields the content of all the members of a gzip stream.
type Reader struct {
	decoder
	source    io.Reader
	sourceErr error // what it ended with
	filled    int   // bytes of in that it has supplied

	step      func() error // the next thing to do
	err       error
	returned  int // bytes of out that the caller has had
	lastBlock bool
	stored    int  // bytes left of a block that is not compressed
	fixed     bool // the tables hold the fixed codes
	crc, size uint32
	decode    func(*decoder, int) status
}

// NewReader returns a Reader, which reads nothing until it is read.
func NewReader(source io.Reader) *Reader {
	r := &Reader{source: source, decode: fastestKernel()}
	r.step = r.memberHeader
	return r
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.returned == r.op && r.err == nil {
		if r.op >= outLimit {
			slid := r.op - historyBytes
			r.op, r.floor = copy(r.out[:], r.out[slid:r.op]), max(r.floor-slid, 0)
			r.returned = r.op
		}
		r.err = r.step()
		fresh := r.out[r.returned:r.op]
		r.crc, r.size = crc32.Update(r.crc, crc32.IEEETable, fresh), r.size+uint32(len(fresh))
	}
	if r.returned == r.op {
		return 0, r.err
	}
	n := copy(p, r.out[r.returned:r.op])
	r.returned += n
	return n, nil
}

// fill reads until n bytes are at hand or the source has ended, and reports which.
func (r *Reader) fill(n int) bool {
	if r.filled-r.ip < n && r.sourceErr == nil {
		kept := min(r.ip, 1) // peek may have taken it too early, and codedBlock will then give it back
		r.filled, r.ip = copy(r.in[:], r.in[r.ip-kept:r.filled]), kept
		for r.filled-r.ip < n && r.sourceErr == nil {
			var read int
			read, r.sourceErr = r.source.Read(r.in[r.filled:inBytes])
			r.filled += read
		}
	}
	return r.filled-r.ip >= n
}

// cutOff returns the reason that fill fell short.
func (r *Reader) cutOff() error {
	if errors.Is(r.sourceErr, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return r.sourceErr
}

// bytes drops what is left of a partly used byte, and takes the next n whole ones.
func (r *Reader) bytes(n int) ([]byte, error) {
	if r.bits, r.count = 0, 0; !r.fill(n) {
		return nil, r.cutOff()
	}
	r.ip += n
	return r.in[r.ip-n : r.ip], nil
}

func (r *Reader) memberHeader() error {
	const magic, hasCRC, hasExtra, hasName, hasComment = "\x1f\x8b\x08", 2, 4, 8, 16
	header, err := r.bytes(10)
	if err != nil {
		return err
	}
	if string(header[:len(magic)]) != magic {
		return ErrHeader
	}
	flags := header[3]
	if flags&hasExtra != 0 {
		if header, err = r.bytes(2); err == nil {
			_, err = r.bytes(int(binary.LittleEndian.Uint16(header)))
		}
	}
	for _, text := range []byte{hasName, hasComment} {
		for more := flags&text != 0; more && err == nil; more = err == nil && header[0] != 0 {
			header, err = r.bytes(1)
		}
	}
	if flags&hasCRC != 0 && err == nil {
		_, err = r.bytes(2) // it guards only the fields that were passed over
	}
	r.crc, r.size, r.floor, r.lastBlock, r.step = 0, 0, r.op, false, r.blockHeader
	return err
}

func (r *Reader) memberTrailer() error {
	trailer, err := r.bytes(8)
	switch r.step = r.padding; {
	case err != nil:
		return err
	case binary.LittleEndian.Uint32(trailer) != r.crc || binary.LittleEndian.Uint32(trailer[4:]) != r.size:
		return ErrChecksum
	}
	return nil
}

// padding passes over the zeros that block devices leave after a member.
func (r *Reader) padding() error {
	for ; r.fill(1); r.ip++ {
		if r.in[r.ip] != 0 {
			r.step = r.memberHeader
			return nil
		}
	}
	return r.sourceErr
}
