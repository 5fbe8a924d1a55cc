package main

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/sdk"
)

const (
	maxPageBytes  = 1 << 30
	maxPageValues = 1 << 27
	// Past expansionAllowance, the pages in memory may be at most maxExpansion times the file.
	maxExpansion, expansionAllowance = 1000, 256 << 20
	// padding is the spare capacity after a page, for decoders that load whole words.
	padding = 64
)

var (
	errDamaged   = errors.New("the Parquet file is damaged")
	errLargePage = fmt.Errorf("%w: a page is larger than the limit of %d MiB or %d values", sdk.ErrRefused, maxPageBytes>>20, maxPageValues)
)

// A chunk reads one leaf's pages within a row group.
//
// The library's own page reader will not do: it takes the first row group's codec for all, passes
// off stale bytes as the values missing from a short page, and allocates without end on damaged LZ4.
type chunk struct {
	reader *reader
	leaf   *leaf
	typed  bool // its dictionary is wanted as numbers

	meta       *format.ColumnChunk
	section    section
	in         *bufio.Reader
	left       int64 // entries in the pages to come
	dictionary *dictionary
	held       int64       // bytes of the current page, unless it is the dictionary
	loaded     *storedPage // the next page, if it has been read
}

// A storedPage is a page whose body has yet to be decompressed.
type storedPage struct {
	*page
	header *format.PageHeader
	count  int
	skip   int64   // of its entries
	input  *[]byte // nil if the body is not compressed
	codecs *codecs
}

// startGroup begins a row group. A leaf has an entry for each row, or more if it is within a list.
func (c *chunk) startGroup(group *format.RowGroup) {
	c.meta, c.dictionary, c.held, c.left = &group.Columns[c.leaf.index], nil, 0, group.NumRows
	meta := &c.meta.MetaData
	if c.leaf.maxRepetition > 0 {
		c.left = meta.NumValues
	}
	offset := meta.DataPageOffset
	if first := meta.DictionaryPageOffset; first > 0 && first < offset {
		offset = first
	}
	c.section = section{c.reader.file, offset, offset + meta.TotalCompressedSize}
	if size := int(min(meta.TotalCompressedSize, c.reader.readAhead)); c.in == nil || c.in.Size() < size {
		c.in = bufio.NewReaderSize(nil, size)
	}
	c.in.Reset(&c.section)
}

// nextPage decodes the next page that has entries. It passes over whole pages within the first
// skip entries, and returns how many of those are left.
func (c *chunk) nextPage(skip int64) (*page, int64, error) {
	if err := c.load(skip); err != nil {
		return nil, 0, err
	}
	stored := c.loaded
	c.loaded = nil
	if err := c.decompress(stored); err != nil {
		return nil, 0, err
	}
	return stored.page, stored.skip, stored.decode(c, stored.header, stored.count)
}

// load reads the page that nextPage will return, and any dictionary before it.
func (c *chunk) load(skip int64) error {
	if c.meta.FilePath != "" || c.meta.CryptoMetadata.Value != nil {
		return errors.New("the column is encrypted or kept in another file")
	}
	for c.loaded == nil {
		header, count, err := c.readHeader()
		if err != nil {
			return err
		}
		if header.Type != format.DictionaryPage {
			if c.left -= int64(count); int64(count) <= skip {
				skip -= int64(count)
				c.discard(int(header.CompressedPageSize))
				continue
			}
		}
		stored := &storedPage{page: c.reader.pools.page(c.leaf), header: header, count: count, skip: skip, codecs: c.reader.pools.codecs.get()}
		if err := c.readBody(stored); err != nil {
			return err
		}
		if header.Type != format.DictionaryPage {
			c.loaded = stored
		} else if err := c.setDictionary(stored); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunk) setDictionary(stored *storedPage) (err error) {
	defer stored.release()
	if err = c.decompress(stored); err == nil {
		c.dictionary, err = stored.decodeDictionary(c, stored.count)
	}
	c.held = 0 // it stays until the row group ends
	return err
}

func (c *chunk) decompress(stored *storedPage) error {
	defer c.reader.pools.codecs.Put(stored.codecs)
	defer c.reader.pools.free(stored.input)
	return stored.codecs.finish()
}

func (c *chunk) readHeader() (header *format.PageHeader, count int, err error) {
	header = &format.PageHeader{}
	if err := decodeMetadata(c.in, c.reader.file.size, header); err != nil {
		return nil, 0, err
	}
	count = valueCount(header)
	switch stored := int64(header.CompressedPageSize); {
	case count < 0 || header.UncompressedPageSize < 0 || stored < 0 || stored > c.reader.file.size:
		return nil, 0, damaged("a page header has impossible sizes")
	case header.Type != format.DictionaryPage && int64(count) > c.left:
		return nil, 0, damaged("a page has more rows than its row group")
	case header.UncompressedPageSize > maxPageBytes || count > maxPageValues:
		return nil, 0, errLargePage
	}
	return header, count, nil
}

func (c *chunk) discard(size int) {
	if size <= c.in.Buffered() {
		_, _ = c.in.Discard(size) // it cannot fail
		return
	}
	c.section.offset += int64(size - c.in.Buffered())
	c.in.Reset(&c.section)
}

// reserve refuses memory for the current page if, beside those of the other columns, it would be
// more than the file accounts for.
func (c *chunk) reserve(size int64) error {
	c.held += size
	if c.reader.held.Add(size) > max(expansionAllowance, maxExpansion*c.reader.file.size) {
		return fmt.Errorf("%w: the pages expand to more than the limit of %d times the file", sdk.ErrRefused, maxExpansion)
	}
	return nil
}

// valueCount returns -1 if the header lacks the part that its type calls for.
func valueCount(h *format.PageHeader) int {
	switch {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		return int(h.DictionaryPageHeader.V.NumValues)
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		return int(h.DataPageHeader.V.NumValues)
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		return int(h.DataPageHeaderV2.V.NumValues)
	case h.Type == format.IndexPage:
		return 0
	}
	return -1
}

// readBody reads and checks the page's bytes, and begins to decompress them into p.body.
func (c *chunk) readBody(p *storedPage) error {
	header := p.header
	if err := c.reserve(int64(header.UncompressedPageSize) - c.held); err != nil {
		return err
	}
	codec, levels := c.meta.MetaData.Codec, 0
	if v2 := &header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = format.Uncompressed
		}
	}
	var stored []byte
	if codec == format.Uncompressed {
		p.body = p.allocate(int(header.CompressedPageSize))
		stored = p.body
	} else {
		p.input = c.reader.pools.buffer(int(header.CompressedPageSize))
		stored = *p.input
	}
	if _, err := io.ReadFull(c.in, stored); err != nil {
		return damaged(err)
	}
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(stored) {
		return damaged("a page fails its checksum")
	}
	if codec == format.Uncompressed {
		p.codecs.begin(codec, nil, nil)
		return nil
	}
	p.body = p.allocate(int(header.UncompressedPageSize))
	if levels < 0 || levels > min(len(p.body), len(stored)) {
		return damaged("a page is shorter than its levels")
	}
	copy(p.body, stored[:levels])
	p.codecs.begin(codec, p.body[levels:], stored[levels:])
	return nil
}

// damaged does not wrap its cause, lest an io.EOF pass for the end of the rows.
func damaged(cause any) error { return fmt.Errorf("%w: %v", errDamaged, cause) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
