package spill

import (
	"encoding/binary"
	"errors"
)

// A Record is what a Sorter orders: by Hi, then Lo, then Data.
type Record struct {
	Hi, Lo uint64
	Data   []byte
}

// headerBytes precede a record's data wherever it is stored: Hi, Lo and the length.
const headerBytes = 20

func putHeader(stored []byte, hi, lo uint64, length int) {
	_ = stored[headerBytes-1]
	binary.LittleEndian.PutUint64(stored, hi)
	binary.LittleEndian.PutUint64(stored[8:], lo)
	binary.LittleEndian.PutUint32(stored[16:], uint32(length))
}

// storedSize returns the length of the stored record that stored begins with.
func storedSize(stored []byte) int { return headerBytes + int(binary.LittleEndian.Uint32(stored[16:])) }

func load(stored []byte) Record {
	return Record{binary.LittleEndian.Uint64(stored), binary.LittleEndian.Uint64(stored[8:]), stored[headerBytes:storedSize(stored)]}
}

// Append appends the record in its stored form.
func (r Record) Append(dst []byte) []byte {
	var header [headerBytes]byte
	putHeader(header[:], r.Hi, r.Lo, len(r.Data))
	return append(append(dst, header[:]...), r.Data...)
}

// StoredSize returns the length of the record's stored form.
func (r Record) StoredSize() int64 { return headerBytes + int64(len(r.Data)) }

// PutRecord stores a record in bytes reserved for it.
func (f *File) PutRecord(r Record, offset int64) error {
	var header [headerBytes]byte
	putHeader(header[:], r.Hi, r.Lo, len(r.Data))
	_, err := f.WriteAt(header[:], offset)
	if err == nil {
		_, err = f.WriteAt(r.Data, offset+headerBytes)
	}
	return err
}

// CutRecord splits the first stored record off a sequence of them.
func CutRecord(stored []byte) (r Record, rest []byte, err error) {
	if len(stored) < headerBytes || len(stored) < storedSize(stored) {
		return r, nil, errors.New("a stored record is cut short")
	}
	return load(stored), stored[storedSize(stored):], nil
}
