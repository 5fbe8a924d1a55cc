package main

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// A dictionary holds the distinct values of a column chunk, already spelled.
type dictionary struct {
	text    []byte
	entries []sdk.Span
	longest int
}

func (p *page) decodeDictionary(count int) (*dictionary, error) {
	d := &dictionary{}
	if count == 0 {
		return d, nil
	}
	if p.column.physical == format.Boolean {
		for i := range count {
			d.add(canonical.Bool(d.text, p.body[i/8]>>(i%8)&1 == 1))
		}
		return d, nil
	}
	if err := p.decodeValues(p.body, count, format.Plain); err != nil {
		return nil, err
	}
	d.entries = make([]sdk.Span, count)
	d.text = p.spellValues(make([]byte, 0, 2*len(p.data)), cells{d.entries, 1}, 0, count)
	for _, entry := range d.entries {
		d.longest = max(d.longest, int(entry.Len))
	}
	return d, nil
}

// add takes text, which is d.text with one more entry appended.
func (d *dictionary) add(text []byte) {
	entry := sdk.Span{Off: uint32(len(d.text)), Len: uint32(len(text) - len(d.text))}
	d.text, d.entries, d.longest = text, append(d.entries, entry), max(d.longest, int(entry.Len))
}

// shared reports whether cells should point into one copy of the whole dictionary, which is less
// to copy and to send when they outnumber its entries.
func (d *dictionary) shared(count int) bool { return len(d.entries) <= count }

func (d *dictionary) spell(dst []byte, out cells, indexes []int32) []byte {
	entries, at := d.entries, 0
	if d.shared(len(indexes)) {
		base := uint32(len(dst))
		for _, index := range indexes {
			entry := entries[index]
			out.spans[at] = sdk.Span{Off: base + entry.Off, Len: entry.Len}
			at += out.stride
		}
		return append(dst, d.text...)
	}
	for _, index := range indexes {
		entry := entries[index]
		out.spans[at] = sdk.Span{Off: uint32(len(dst)), Len: entry.Len}
		at += out.stride
		dst = append(dst, d.text[entry.Off:entry.Off+entry.Len]...)
	}
	return dst
}

// textBytes is about what spell would append.
func (d *dictionary) textBytes(indexes []int32) (size int) {
	const short = 32
	if d.shared(len(indexes)) {
		return len(d.text)
	}
	if d.longest <= short {
		return d.longest * len(indexes)
	}
	for _, index := range indexes {
		size += int(d.entries[index].Len)
	}
	return size
}
