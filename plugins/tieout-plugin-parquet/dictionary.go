package main

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// A dictionary holds the distinct values of a column chunk, as text or as a vector's words.
type dictionary struct {
	size    int
	text    *sdk.Strings
	longest int
	words   []int64
}

func textDictionary(text *sdk.Strings) *dictionary {
	d := &dictionary{size: len(text.Spans), text: text}
	for _, entry := range text.Spans {
		d.longest = max(d.longest, int(entry.Len))
	}
	return d
}

func booleans() *dictionary {
	text := &sdk.Strings{}
	text.Append(canonical.Bool(nil, false))
	text.Append(canonical.Bool(nil, true))
	return textDictionary(text)
}

func (p *page) decodeDictionary(c *chunk, count int) (*dictionary, error) {
	const entryBytes = 8
	if err := c.reserve(entryBytes * int64(count)); err != nil {
		return nil, err
	}
	if err := p.decodeValues(c, p.body, count, format.Plain); err != nil {
		return nil, err
	}
	text := &sdk.Strings{}
	switch {
	case c.typed:
		d := &dictionary{size: count, words: make([]int64, count)}
		p.readWords(d.words, 0, nil)
		return d, nil
	case p.leaf.physical == format.Boolean:
		for i := range count {
			text.Append(p.dictionary.text.At(int(p.codes.at(i))))
		}
	default:
		p.readText(text, 0, count, nil)
	}
	return textDictionary(text), nil
}

func (d *dictionary) check(codes []uint32) error {
	// Subtracting a code that is too large sets the top bit, so no code needs a branch of its own.
	last, union := int64(d.size-1), int64(0)
	for ; len(codes) >= 4; codes = codes[4:] {
		union |= (last - int64(codes[0])) | (last - int64(codes[1])) | (last - int64(codes[2])) | (last - int64(codes[3]))
	}
	for _, code := range codes {
		union |= last - int64(code)
	}
	if union < 0 {
		return damaged("a value is not in its dictionary")
	}
	return nil
}

// textBytes is at least the length of the next count values, unless they are damaged.
func (d *dictionary) textBytes(codes rleDecoder, count int) (size int) {
	const short = 128
	if d.longest <= short {
		return d.longest * count
	}
	for range count {
		if code, err := codes.readOne(); err == nil && int(code) < d.size {
			size += int(d.text.Spans[code].Len)
		}
	}
	return size
}
