package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

// A page holds the decoded values of some rows of one column. Nulls have no value.
type page struct {
	column  *column
	present []byte // 1 for each row that has a value; empty if all have

	// Values are either positions in a dictionary or data, cut by offsets if their width varies.
	dictionary *dictionary
	indexes    []int32
	data       []byte
	offsets    []uint32
	gap        uint32 // bytes between a value's offset and its start

	body, decoded []byte // what data points into
	users         atomic.Int32
	pool          *sync.Pool
}

func newPage(pool *sync.Pool, c *column) *page {
	p, ok := pool.Get().(*page)
	if !ok {
		p = &page{pool: pool}
	}
	p.column, p.present, p.dictionary = c, p.present[:0], nil
	p.users.Store(1)
	return p
}

func (p *page) release() {
	if p.users.Add(-1) == 0 {
		p.pool.Put(p)
	}
}

func (p *page) decodeV1(header *format.DataPageHeader, d *dictionary) error {
	var levels []byte
	values := p.body
	if p.column.optional {
		if header.DefinitionLevelEncoding != format.RLE {
			return fmt.Errorf("nulls encoded as %v are not supported", header.DefinitionLevelEncoding)
		}
		if len(values) < 4 || int(binary.LittleEndian.Uint32(values)) > len(values)-4 {
			return damaged("a page is shorter than its levels")
		}
		end := 4 + int(binary.LittleEndian.Uint32(values))
		levels, values = values[4:end], values[end:]
	}
	return p.decode(int(header.NumValues), levels, values, header.Encoding, d)
}

func (p *page) decodeV2(header *format.DataPageHeaderV2, d *dictionary) error {
	start := int(header.RepetitionLevelsByteLength)
	end := start + int(header.DefinitionLevelsByteLength)
	return p.decode(int(header.NumValues), p.body[start:end], p.body[end:], header.Encoding, d)
}

func (p *page) decode(rows int, levels, values []byte, encoding format.Encoding, d *dictionary) (err error) {
	count := rows
	if p.column.optional && rows > 0 {
		if count, err = p.decodeLevels(levels, rows); err != nil {
			return err
		}
	}
	switch {
	case count == 0:
		p.data, p.offsets = nil, append(p.offsets[:0], 0)
		return nil
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // older files have it
		return p.decodeIndexes(values, count, d)
	case p.column.physical == format.Boolean:
		return p.decodeBooleans(values, count, encoding)
	}
	return p.decodeValues(values, count, encoding)
}

// decodeLevels returns the number of rows that are not null.
func (p *page) decodeLevels(levels []byte, rows int) (count int, err error) {
	if header, n := binary.Uvarint(levels); header == uint64(rows)<<1 && n < len(levels) && levels[n] == 1 {
		return rows, nil
	}
	if levels, err = trimRuns(levels, 1, rows); err != nil {
		return 0, err
	}
	if p.present, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(p.present, levels); err != nil {
		return 0, damaged(err)
	}
	p.present = p.present[:rows]
	return bytes.Count(p.present, []byte{1}), nil
}

// trimRuns returns the run-length and bit-packed runs that hold the first count values. The
// library's decoder is not told the count, so it would allocate whatever a damaged run claims.
func trimRuns(runs []byte, bitWidth, count int) ([]byte, error) {
	const maxPadding = 1 << 16
	end := 0
	for count > 0 {
		header, n := binary.Uvarint(runs[end:])
		if n <= 0 || header>>1 > uint64(count+maxPadding) {
			return nil, damaged("a run does not fit its page")
		}
		length, size := int(header>>1), (bitWidth+7)/8
		if header&1 == 1 {
			length, size = 8*length, length*bitWidth
		}
		count, end = count-length, end+n+size
		if end > len(runs) {
			// Some writers leave out the padding of the last group of eight.
			if missing := end - len(runs); header&1 == 0 || missing*8 > -count*bitWidth {
				return nil, damaged("a run is cut short")
			}
			runs = append(runs[:len(runs):len(runs)], make([]byte, end-len(runs))...)
		}
	}
	return runs[:end], nil
}

func (p *page) decodeIndexes(values []byte, count int, d *dictionary) error {
	if d == nil || len(values) == 0 || values[0] > 32 {
		return damaged("a page lacks its dictionary")
	}
	runs, err := trimRuns(values[1:], int(values[0]), count)
	if err != nil {
		return err
	}
	if p.indexes, err = (&rle.Encoding{BitWidth: int(values[0])}).DecodeInt32(resize(p.indexes, count), runs); err != nil {
		return damaged(err)
	}
	if len(p.indexes) < count {
		return errShortPage()
	}
	p.indexes, p.dictionary = p.indexes[:count], d
	entries := uint32(len(d.entries))
	for _, index := range p.indexes {
		if uint32(index) >= entries {
			return damaged("a value is not in its dictionary")
		}
	}
	return nil
}

func (p *page) decodeBooleans(values []byte, count int, encoding format.Encoding) error {
	truth := &dictionary{}
	truth.add(canonical.Bool(truth.text, false))
	truth.add(canonical.Bool(truth.text, true))
	if encoding == format.RLE && len(values) >= 4 {
		values[3] = 1 // what follows the length is then a list of indexes, each one bit wide
		return p.decodeIndexes(values[3:], count, truth)
	}
	if encoding != format.Plain || 8*len(values) < count {
		return errShortPage()
	}
	p.indexes, p.dictionary = resize(p.indexes, count), truth
	for i := range p.indexes {
		p.indexes[i] = int32(values[i/8] >> (i % 8) & 1)
	}
	return nil
}

func (p *page) decodeValues(values []byte, count int, encoding format.Encoding) error {
	width := p.column.width
	if p.gap = 0; encoding == format.Plain {
		if p.data = values; width == 0 {
			return p.findPlainValues(count)
		}
	} else if err := p.expand(values, count, encoding); err != nil {
		return err
	}
	if len(p.data) < count*width || width == 0 && (len(p.offsets) <= count || int(p.offsets[count]) > len(p.data)) {
		return errShortPage()
	}
	return nil
}

// findPlainValues leaves the values where they lie, each after its length, which spares a copy.
func (p *page) findPlainValues(count int) error {
	const lengthBytes = 4
	data, offsets, at := p.data, resize(p.offsets, count+1), 0
	for i := range count {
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
func (p *page) expand(values []byte, count int, encoding format.Encoding) error {
	switch encoding {
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
		if deltaCount(values) != uint64(count) {
			return errShortPage()
		}
	}
	if encoding == format.DeltaByteArray && p.prefixBytes(values) > maxPageBytes {
		return errLargePage
	}
	kind := physicalType(p.column)
	// DuckDB takes the deltas of 32-bit integers in 64 bits, which the library rejects.
	widened := encoding == format.DeltaBinaryPacked && p.column.physical == format.Int32
	if widened {
		kind = parquet.Int64Type
	}
	p.decoded = resize(p.decoded, max(len(values), min(count*p.column.width, maxPageBytes)))
	decoded, err := kind.Decode(kind.NewValues(p.decoded[:0], p.offsets[:0]), values, parquet.LookupEncoding(encoding))
	if err != nil {
		return damaged(err)
	}
	if p.data, p.offsets = decoded.Data(); widened {
		for i := range len(p.data) / 8 {
			binary.LittleEndian.PutUint32(p.data[4*i:], binary.LittleEndian.Uint32(p.data[8*i:]))
		}
	}
	if cap(p.data) > cap(p.decoded) {
		p.decoded = p.data
	}
	return nil
}

// prefixBytes returns how much the values of a DELTA_BYTE_ARRAY page repeat of each other.
func (p *page) prefixBytes(values []byte) (total int64) {
	p.indexes, _ = parquet.DeltaBinaryPacked.DecodeInt32(p.indexes, values) // expand meets any error again
	for _, length := range p.indexes {
		total += int64(length)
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

func physicalType(c *column) parquet.Type {
	switch c.physical {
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
	return parquet.FixedLenByteArrayType(c.width)
}

func errShortPage() error { return damaged("a page does not hold the values that it declares") }
