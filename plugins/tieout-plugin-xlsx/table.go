package main

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A table's header and width are judged from this many rows, or bytes if they are long.
const previewRows, previewBytes = 200, 16 << 20

// A table is a sheet whose first rows have been read ahead.
type table struct {
	sheet
	scanner *rowScanner
	preview preview
	merges  mergeFiller
	// declared has the areas that were made tables in Excel, and totals their totals rows.
	declared []area
	totals   map[int64][]area
}

func (w *workbook) openTable(ctx context.Context, s sheet) (t *table, err error) {
	t = &table{sheet: s}
	if err := t.loadDeclared(w.archive); err != nil {
		return nil, t.inSheet(err)
	}
	if w.fillMerges {
		if t.merges, err = w.newMergeFiller(ctx, s); err != nil {
			return nil, t.inSheet(err)
		}
	}
	if t.scanner, err = w.scanSheet(s); err != nil {
		return nil, err
	}
	for size := 0; len(t.preview) < previewRows && size < previewBytes; {
		var r row
		if err := t.scan(ctx, &r); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, errors.Join(t.inSheet(err), t.scanner.close())
		}
		if r.number > w.skipRows {
			t.preview, size = append(t.preview, r), size+len(r.text)
		}
	}
	return t, nil
}

func (t *table) loadDeclared(a *archive) error {
	if a.files[partKey(relationshipsOf(t.part))] == nil {
		return nil
	}
	links, err := a.relationships(t.part)
	if err != nil {
		return err
	}
	t.totals = map[int64][]area{}
	loaded := map[string]bool{}
	for _, link := range links {
		if link.Type != "table" || loaded[partKey(link.Target)] {
			continue
		}
		loaded[partKey(link.Target)] = true
		var declared struct {
			XMLName    xml.Name `xml:"table"`
			Reference  []byte   `xml:"ref,attr"`
			TotalsRows int      `xml:"totalsRowCount,attr"`
		}
		if err := a.decode(link.Target, &declared); err != nil {
			return err
		}
		if whole, ok := parseArea(declared.Reference); ok {
			t.declared = append(t.declared, whole)
			if declared.TotalsRows > 0 {
				t.totals[whole.bottom] = append(t.totals[whole.bottom], whole)
			}
		}
	}
	return nil
}

// scan fills r with the next row that is neither blank nor declared to hold totals, or returns io.EOF.
func (t *table) scan(ctx context.Context, r *row) error {
	for {
		if err := t.scanner.nextRow(ctx, r); err != nil {
			return err
		}
		for _, whole := range t.totals[r.number] {
			r.cells = slices.DeleteFunc(r.cells, func(c cell) bool { return whole.left <= c.column && c.column <= whole.right })
		}
		if r.count() > 0 {
			return t.merges.fill(r)
		}
	}
}

// next is scan, but takes the rows of the preview first.
func (t *table) next(ctx context.Context, r *row) error {
	if len(t.preview) == 0 {
		return t.scan(ctx, r)
	}
	*r, t.preview = t.preview[0], t.preview[1:]
	return nil
}

func (t *table) inSheet(err error) error { return fmt.Errorf("sheet %q: %w", t.name, err) }
