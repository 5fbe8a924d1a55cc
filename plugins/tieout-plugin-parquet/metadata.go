package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/sdk"
)

const (
	magic          = "PAR1"
	maxFooterBytes = 256 << 20
	// maxMetadataDepth is far above the eight levels that the format uses.
	maxMetadataDepth = 64
)

var errDeepMetadata = fmt.Errorf("%w: the metadata is nested deeper than the limit of %d levels", sdk.ErrRefused, maxMetadataDepth)

// readFooter returns the metadata at the end of a file, and its checksum.
func readFooter(f *file) (_ *format.FileMetaData, checksum uint32, _ error) {
	var tail [8]byte
	_, _ = f.ReadAt(tail[:], f.size-int64(len(tail))) // the file keeps any failure
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	start := f.size - int64(len(tail)) - length
	if string(tail[4:]) != magic || start < int64(len(magic)) {
		return nil, 0, whyNoFooter(f)
	}
	if length > maxFooterBytes {
		return nil, 0, fmt.Errorf("%w: the footer is larger than the limit of %d MiB", sdk.ErrRefused, maxFooterBytes>>20)
	}
	encoded, footer := make([]byte, length), &format.FileMetaData{}
	if _, err := f.ReadAt(encoded, start); err != nil {
		return nil, 0, damaged(err)
	}
	if err := decodeMetadata(bytes.NewBuffer(encoded), length, footer); err != nil {
		return nil, 0, err
	}
	return footer, crc32.ChecksumIEEE(encoded), checkRowCounts(footer)
}

func whyNoFooter(f *file) error {
	var head [len(magic)]byte
	_, _ = f.ReadAt(head[:], 0) // the file keeps any failure
	switch string(head[:]) {
	case "PARE":
		return errors.New("the Parquet file is encrypted")
	case magic:
		return errors.New("the Parquet file has no footer: it is cut short, or still being written")
	}
	return errors.New("not a Parquet file")
}

func checkRowCounts(footer *format.FileMetaData) error {
	rows := int64(0)
	for _, group := range footer.RowGroups {
		if rows += group.NumRows; group.NumRows < 0 || rows < 0 {
			return damaged("a row group has an impossible length")
		}
	}
	// Some writers leave the total at 0.
	if rows != footer.NumRows && footer.NumRows != 0 {
		return damaged(fmt.Sprintf("the file declares %d rows but its row groups hold %d", footer.NumRows, rows))
	}
	return nil
}

// decodeMetadata reads a footer or a page header, which lies within the next size bytes.
func decodeMetadata(in io.Reader, size int64, into any) error {
	bounded := &boundedThrift{thriftReader: new(thrift.CompactProtocol).NewReader(in), size: size, open: []int32{1}}
	if err := thrift.NewDecoder(bounded).Decode(into); errors.Is(err, errDeepMetadata) {
		return errDeepMetadata
	} else if err != nil {
		return damaged(err)
	}
	return nil
}

type thriftReader = thrift.Reader

// boundedThrift keeps the library's decoder from allocating and recursing as far as damaged
// metadata tells it to.
type boundedThrift struct {
	thriftReader
	size int64
	open []int32 // for each level, the structs that have yet to end
}

func (b *boundedThrift) enter(structs int32) error {
	if b.open = append(b.open, structs); len(b.open) > maxMetadataDepth {
		return errDeepMetadata
	}
	return nil
}

func (b *boundedThrift) ReadField() (thrift.Field, error) {
	field, err := b.thriftReader.ReadField()
	switch last := len(b.open) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = b.enter(1)
	case field.Type == thrift.STOP && last >= 0:
		if b.open[last]--; b.open[last] == 0 {
			b.open = b.open[:last]
		}
	}
	return field, err
}

func (b *boundedThrift) ReadList() (thrift.List, error) {
	list, err := b.thriftReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
	case int64(list.Size) > b.size || slices.Contains([]thrift.Type{thrift.LIST, thrift.SET, thrift.MAP}, list.Type):
		err = errors.New("the metadata has an impossible list")
	case list.Type == thrift.STRUCT:
		err = b.enter(list.Size)
	}
	return list, err
}

func (b *boundedThrift) ReadSet() (thrift.Set, error) {
	list, err := b.ReadList()
	return thrift.Set(list), err
}

func (b *boundedThrift) ReadMap() (thrift.Map, error) {
	return thrift.Map{}, errors.New("the metadata has a map")
}

func (b *boundedThrift) ReadBytes() ([]byte, error) {
	length, err := b.ReadLength()
	if err != nil {
		return nil, err
	}
	if int64(length) > b.size {
		return nil, io.ErrUnexpectedEOF
	}
	value := make([]byte, length)
	_, err = io.ReadFull(b.Reader(), value)
	return value, err
}

func (b *boundedThrift) ReadString() (string, error) {
	value, err := b.ReadBytes()
	return string(value), err
}
