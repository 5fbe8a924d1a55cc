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
)

var (
	errDamaged   = errors.New("the Parquet file is damaged")
	errLargePage = fmt.Errorf("%w: a page is larger than the limit of %d MiB or %d values", sdk.ErrRefused, maxPageBytes>>20, maxPageValues)
)

// A chunk reads one column's pages within a row group.
//
// The library's own page reader will not do: it takes the first row group's codec for all, passes
// off stale bytes as the values missing from a short page, and allocates without end on damaged LZ4.
type chunk struct {
	reader     *reader
	column     *column
	meta       *format.ColumnChunk
	in         *bufio.Reader
	compressed []byte
	dictionary *dictionary
	held       int64 // bytes of the current page, unless it is the dictionary
	rest       run   // what is unclaimed of the current page
}

func (c *chunk) start(meta *format.ColumnChunk) {
	offset := meta.MetaData.DataPageOffset
	if first := meta.MetaData.DictionaryPageOffset; first > 0 && first < offset {
		offset = first
	}
	// Some old writers understate a chunk's length, so its row count is what ends it.
	section := io.NewSectionReader(c.reader.file, offset, c.reader.size-offset)
	if c.in == nil {
		c.in = bufio.NewReader(section)
	}
	c.in.Reset(section)
	c.meta, c.dictionary, c.held = meta, nil, 0
}

// nextPage decodes the next page that has rows, of which the row group has only rowsLeft.
func (c *chunk) nextPage(rowsLeft int64) error {
	if c.meta.FilePath != "" || c.meta.CryptoMetadata.Value != nil {
		return errors.New("the column is encrypted or kept in another file")
	}
	for c.rest.rows == 0 {
		if c.rest.page != nil {
			c.rest.page.release()
		}
		p := newPage(&c.reader.pages, c.column)
		c.rest = run{page: p}
		rows, err := c.readPage(p, rowsLeft)
		if err != nil {
			return err
		}
		c.rest.rows = rows
	}
	return nil
}

func (c *chunk) readPage(p *page, rowsLeft int64) (rows int, err error) {
	var header format.PageHeader
	if err := decodeMetadata(c.in, c.reader.size, &header); err != nil {
		return 0, err
	}
	count := valueCount(&header)
	size, stored := int64(header.UncompressedPageSize), int64(header.CompressedPageSize)
	switch {
	case count < 0 || size < 0 || stored < 0 || stored > c.reader.size:
		return 0, damaged("a page header has impossible sizes")
	case header.Type != format.DictionaryPage && int64(count) > rowsLeft:
		return 0, damaged("a page has more rows than its row group")
	}
	if err := c.reserve(&header, count); err != nil {
		return 0, err
	}
	if err := c.readBody(p, &header); err != nil {
		return 0, err
	}
	switch header.Type {
	case format.DictionaryPage:
		c.dictionary, err = p.decodeDictionary(count)
		return 0, err
	case format.DataPage:
		return count, p.decodeV1(&header.DataPageHeader.V, c.dictionary)
	case format.DataPageV2:
		return count, p.decodeV2(&header.DataPageHeaderV2.V, c.dictionary)
	}
	return 0, nil
}

// reserve refuses a page that would take more memory, alone or beside those of the other columns,
// than the file accounts for.
func (c *chunk) reserve(header *format.PageHeader, count int) error {
	if header.UncompressedPageSize > maxPageBytes || count > maxPageValues {
		return errLargePage
	}
	const valueBytes = 8
	size := int64(header.UncompressedPageSize) + valueBytes*int64(count)
	c.reader.held += size - c.held
	if c.held = size; header.Type == format.DictionaryPage {
		c.held = 0 // it stays until the row group ends
	}
	if c.reader.held > max(expansionAllowance, maxExpansion*c.reader.size) {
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

// readBody leaves the page's bytes in p.body, checked and decompressed.
func (c *chunk) readBody(p *page, header *format.PageHeader) error {
	codec, levels := c.meta.MetaData.Codec, 0
	if v2 := &header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = format.Uncompressed
		}
	}
	stored := &c.compressed
	if codec == format.Uncompressed {
		stored = &p.body
	}
	*stored = resize(*stored, int(header.CompressedPageSize))
	if _, err := io.ReadFull(c.in, *stored); err != nil {
		return damaged(err)
	}
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(*stored) {
		return damaged("a page fails its checksum")
	}
	if codec == format.Uncompressed {
		return nil
	}
	p.body = resize(p.body, int(header.UncompressedPageSize))
	if levels < 0 || levels > min(len(p.body), len(c.compressed)) {
		return damaged("a page is shorter than its levels")
	}
	copy(p.body, c.compressed[:levels])
	return c.reader.codecs.decompress(codec, p.body[levels:], c.compressed[levels:])
}

// damaged does not wrap its cause, lest an io.EOF pass for the end of the rows.
func damaged(cause any) error { return fmt.Errorf("%w: %v", errDamaged, cause) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
