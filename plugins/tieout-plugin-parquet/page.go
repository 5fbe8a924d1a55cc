package main

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A page holds some entries of one leaf. An entry has a value if its definition level is the
// leaf's greatest, and is otherwise a null or an empty list.
type page struct {
	leaf                     *leaf
	entries                  int
	repetitions, definitions rleDecoder

	// Values are either codes in a dictionary or data, cut by offsets if their width varies.
	dictionary *dictionary
	codes      rleDecoder
	data       []byte
	offsets    []uint32
	gap        uint32 // bytes between a value's offset and its start

	body    []byte
	buffers []*[]byte
	users   atomic.Int32
	pools   *pools
}

// value returns one value, in the plain encoding, of a page that has no dictionary.
func (p *page) value(i int) []byte {
	if width := p.leaf.width; width > 0 {
		return p.data[i*width:][:width]
	}
	return p.data[p.offsets[i]+p.gap : p.offsets[i+1]]
}

func (p *page) decode(c *chunk, header *format.PageHeader, entries int) (err error) {
	p.entries = entries
	values, encoding := p.body, header.DataPageHeaderV2.V.Encoding
	var repetitions, definitions []byte
	if v1, v2 := &header.DataPageHeader.V, &header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		start, end := int(v2.RepetitionLevelsByteLength), int(v2.RepetitionLevelsByteLength)+int(v2.DefinitionLevelsByteLength)
		repetitions, definitions, values = values[:start], values[start:end], values[end:]
	} else {
		if repetitions, values, err = cutLevels(values, p.leaf.maxRepetition, v1.RepetitionLevelEncoding); err != nil {
			return err
		}
		if definitions, values, err = cutLevels(values, p.leaf.maxDefinition, v1.DefinitionLevelEncoding); err != nil {
			return err
		}
		encoding = v1.Encoding
	}
	p.repetitions, p.definitions = levelDecoder(repetitions, p.leaf.maxRepetition, entries), levelDecoder(definitions, p.leaf.maxDefinition, entries)
	levels := p.definitions
	count, err := levels.count(entries, p.leaf.maxDefinition)
	switch {
	case err != nil || count == 0:
		p.data, p.offsets = nil, []uint32{0}
		return err
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // older files have it
		if c.dictionary == nil || len(values) == 0 || values[0] > 32 {
			return damaged("a page lacks its dictionary")
		}
		p.dictionary, p.codes = c.dictionary, rleDecoder{data: values[1:], width: int(values[0])}
		return nil
	}
	return p.decodeValues(c, values, count, encoding)
}

// cutLevels takes levels, which follow their length, off a page of version 1.
func cutLevels(body []byte, maxLevel uint32, encoding format.Encoding) (levels, rest []byte, err error) {
	switch {
	case maxLevel == 0:
		return nil, body, nil
	case encoding != format.RLE:
		return nil, nil, fmt.Errorf("nulls encoded as %v are not supported", encoding)
	case len(body) < 4 || int(binary.LittleEndian.Uint32(body)) > len(body)-4:
		return nil, nil, damaged("a page is shorter than its levels")
	}
	end := 4 + int(binary.LittleEndian.Uint32(body))
	return body[4:end], body[end:], nil
}

func levelDecoder(levels []byte, maxLevel uint32, entries int) rleDecoder {
	if maxLevel == 0 {
		return constantRun(0, entries)
	}
	return rleDecoder{data: levels, width: bits.Len32(maxLevel)}
}

func (p *page) decodeValues(c *chunk, values []byte, count int, encoding format.Encoding) error {
	width := p.leaf.width
	switch {
	case p.leaf.physical == format.Boolean:
		return p.decodeBooleans(values, count, encoding)
	case encoding != format.Plain:
		if err := p.expand(c, values, count, encoding); err != nil {
			return err
		}
	case width == 0:
		p.data = values
		return p.findPlainValues(count)
	default:
		p.data = values
	}
	if len(p.data) < count*width || width == 0 && (len(p.offsets) <= count || int(p.offsets[count]) > len(p.data)) {
		return errShortPage()
	}
	return nil
}

// decodeBooleans treats them as codes, each one bit wide.
func (p *page) decodeBooleans(values []byte, count int, encoding format.Encoding) error {
	switch p.dictionary = booleans(); {
	case encoding == format.RLE && len(values) >= 4:
		p.codes = rleDecoder{data: values[4:], width: 1}
	case encoding == format.Plain && count <= 8*len(values):
		p.codes = rleDecoder{packed: values, left: count, width: 1}
	default:
		return errShortPage()
	}
	return nil
}

// findPlainValues leaves the values where they lie, each after its length, which spares a copy.
func (p *page) findPlainValues(count int) error {
	const lengthBytes = 4
	if count > len(p.data)/lengthBytes {
		return errShortPage()
	}
	data, offsets, at := p.data, view[uint32](p.allocate(4*(count+1))), 0
	// Where strings are all of one length, their places need not wait for each other.
	i, length := 0, uint32(littleEndian(data))
	for ; i < count && at+lengthBytes <= len(data) && binary.LittleEndian.Uint32(data[at:]) == length; i++ {
		offsets[i], at = uint32(at), at+lengthBytes+int(length)
	}
	for ; i < count; i++ {
		if at+lengthBytes > len(data) {
			return errShortPage()
		}
		offsets[i] = uint32(at)
		at += lengthBytes + int(binary.LittleEndian.Uint32(data[at:]))
	}
	if at > len(data) {
		return errShortPage()
	}
	offsets[count], p.offsets, p.gap = uint32(at), offsets, lengthBytes
	return nil
}

// expand has the library decode values into p.data and p.offsets.
func (p *page) expand(c *chunk, values []byte, count int, encoding format.Encoding) error {
	switch encoding {
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
		if deltaCount(values) != uint64(count) {
			return errShortPage()
		}
	}
	size := int64(count) * int64(max(p.leaf.width, 8))
	if err := c.reserve(size); err != nil {
		return err
	}
	if encoding == format.DeltaByteArray {
		repeated := prefixBytes(values)
		if repeated > maxPageBytes {
			return errLargePage
		}
		if err := c.reserve(repeated); err != nil {
			return err
		}
	}
	kind := physicalType(p.leaf)
	// DuckDB takes the deltas of 32-bit integers in 64 bits, which the library rejects.
	widened := encoding == format.DeltaBinaryPacked && p.leaf.physical == format.Int32
	if widened {
		kind = parquet.Int64Type
	}
	room := p.allocate(max(len(values), min(count*p.leaf.width, maxPageBytes)))
	decoded, err := kind.Decode(kind.NewValues(room[:0], nil), values, parquet.LookupEncoding(encoding))
	if err != nil {
		return damaged(err)
	}
	if p.data, p.offsets = decoded.Data(); widened {
		for i := range len(p.data) / 8 {
			binary.LittleEndian.PutUint32(p.data[4*i:], binary.LittleEndian.Uint32(p.data[8*i:]))
		}
	}
	return nil
}

// prefixBytes returns how much the values of a DELTA_BYTE_ARRAY page repeat of each other.
func prefixBytes(values []byte) (total int64) {
	lengths, _ := parquet.DeltaBinaryPacked.DecodeInt32(nil, values) // expand meets any error again
	for _, length := range lengths {
		total += int64(uint32(length))
	}
	return total
}

// deltaCount returns the third number of a delta header, which the library would allocate.
func deltaCount(values []byte) (count uint64) {
	for range 3 {
		var n int
		if count, n = binary.Uvarint(values); n <= 0 {
			return 0
		}
		values = values[n:]
	}
	return count
}

func physicalType(l *leaf) parquet.Type {
	switch l.physical {
	case format.Int32:
		return parquet.Int32Type
	case format.Int64:
		return parquet.Int64Type
	case format.Float:
		return parquet.FloatType
	case format.Double:
		return parquet.DoubleType
	case format.ByteArray:
		return parquet.ByteArrayType
	}
	return parquet.FixedLenByteArrayType(l.width)
}

func errShortPage() error { return damaged("a page does not hold the values that it declares") }
