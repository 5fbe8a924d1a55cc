package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/sdk"
)

const (
	maxFooterBytes = 256 << 20
	// maxMetadataDepth is far above the eight levels that the format uses.
	maxMetadataDepth = 64
)

var errDeepMetadata = fmt.Errorf("%w: the metadata is nested deeper than the limit of %d levels", sdk.ErrRefused, maxMetadataDepth)

// readFooter returns the metadata at the end of a file of the given size.
func readFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	var head [4]byte
	var tail [8]byte
	_, headErr := file.ReadAt(head[:], 0)
	_, tailErr := file.ReadAt(tail[:], max(0, size-int64(len(tail))))
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	start := size - int64(len(tail)) - length
	switch {
	case headErr != nil && !errors.Is(headErr, io.EOF):
		return nil, headErr
	case string(head[:]) == "PARE":
		return nil, errors.New("the Parquet file is encrypted")
	case string(head[:]) != "PAR1":
		return nil, errors.New("not a Parquet file")
	case tailErr != nil || string(tail[4:]) != "PAR1" || start < int64(len(head)):
		return nil, errors.New("the Parquet file has no footer: it is cut short, or still being written")
	case length > maxFooterBytes:
		return nil, fmt.Errorf("%w: the footer is larger than the limit of %d MiB", sdk.ErrRefused, maxFooterBytes>>20)
	}
	footer := &format.FileMetaData{}
	if err := decodeMetadata(bufio.NewReader(io.NewSectionReader(file, start, length)), length, footer); err != nil {
		return nil, err
	}
	rows := int64(0)
	for _, group := range footer.RowGroups {
		if rows += group.NumRows; group.NumRows < 0 || rows < 0 {
			return nil, damaged("a row group has an impossible length")
		}
	}
	if rows != footer.NumRows {
		return nil, damaged(fmt.Sprintf("the file declares %d rows but its row groups hold %d", footer.NumRows, rows))
	}
	return footer, nil
}

// decodeMetadata reads a footer or a page header, which lies within the next size bytes.
func decodeMetadata(in *bufio.Reader, size int64, into any) error {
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
