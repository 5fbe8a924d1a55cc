package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tieout/tieout/plugins/internal/selection"
)

// A table's header and width are judged from this many rows, or bytes if they are long.
const previewRows, previewBytes = 200, 16 << 20

// A table is a sheet whose first rows have been read ahead.
type table struct {
	sheet
	rest    *rowScanner
	preview []row
}

func (w *workbook) openTable(s sheet, skipRows int64) (*table, error) {
	scanner, err := w.scan(s)
	if err != nil {
		return nil, err
	}
	t := &table{sheet: s, rest: scanner}
	for size := 0; len(t.preview) < previewRows && size < previewBytes; {
		var r row
		if err := scanner.scan(&r); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, errors.Join(t.blame(err), t.close())
		}
		if r.number > skipRows {
			t.preview, size = append(t.preview, r), size+len(r.text)
		}
	}
	return t, nil
}

func (t *table) blame(err error) error { return fmt.Errorf("sheet %q: %w", t.name, err) }

func (t *table) close() error { return t.rest.file.Close() }

func sheetNames(sheets []sheet) string {
	var names []string
	for _, s := range sheets {
		names = append(names, s.name)
	}
	return selection.List(names)
}

func (w *workbook) namedSheet(name string) (sheet, error) {
	at := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.name == name })
	if at < 0 {
		at = slices.IndexFunc(w.sheets, func(s sheet) bool { return sameName(s.name, name) })
	}
	if at < 0 {
		return sheet{}, fmt.Errorf("there is no sheet %q; the sheets are: %s", name, sheetNames(w.sheets))
	}
	return w.sheets[at], nil
}

// onlySheet returns the one visible sheet that has data or, of several, the expected header.
func (w *workbook) onlySheet(expect []string, skipRows int64) (chosen sheet, ofSeveral bool, err error) {
	var visible, used, matching []sheet
	for _, s := range w.sheets {
		if !s.hidden {
			visible = append(visible, s)
		}
	}
	if len(visible) == 1 {
		return visible[0], false, nil
	}
	for _, s := range visible {
		t, err := w.openTable(s, skipRows)
		if err != nil {
			return s, false, err
		}
		if len(t.preview) > 0 {
			used = append(used, s)
		}
		if t.expectedHeader(expect) >= 0 {
			matching = append(matching, s)
		}
		if err := t.close(); err != nil {
			return s, false, err
		}
	}
	switch {
	case len(used) == 1:
		return used[0], false, nil
	case len(matching) == 1:
		return matching[0], true, nil
	case len(used) == 0:
		return sheet{}, false, fmt.Errorf("no visible sheet has data; the sheets are: %s", sheetNames(w.sheets))
	}
	return sheet{}, false, fmt.Errorf("choose a sheet with option sheet; those with data are: %s", sheetNames(used))
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

func (r *row) holds(names []string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(r.cells, func(c cell) bool { return sameName(string(r.value(c)), name) }) {
			return false
		}
	}
	return true
}

// narrow reports whether row i fills at most half as many cells as the fullest row.
func (t *table) narrow(i int) bool {
	count, _, _ := t.preview[i].filled()
	return slices.ContainsFunc(t.preview, func(other row) bool {
		otherCount, _, _ := other.filled()
		return otherCount >= 2*count
	})
}

// expectedHeader returns the place in the preview of the row that has all the names, or -1.
// A title may repeat a name, so a narrow row is the last resort.
func (t *table) expectedHeader(expect []string) int {
	found := -1
	for i := range t.preview {
		if len(expect) == 0 || !t.preview[i].holds(expect) {
			continue
		}
		if !t.narrow(i) {
			return i
		}
		if found < 0 {
			found = i
		}
	}
	return found
}

// likelyHeader returns the place of the first row below any titles, which are narrow rows that
// have one cell or stand above a blank row.
func (t *table) likelyHeader() int {
	header := 0
	for i := 0; i+1 < len(t.preview) && t.narrow(i); i++ {
		count, first, _ := t.preview[i].filled()
		nextCount, nextFirst, _ := t.preview[i+1].filled()
		namesSecondOfTwo := nextCount == 2 && first > nextFirst
		if count == 1 && header == i && !namesSecondOfTwo || t.preview[i+1].number > t.preview[i].number+1 {
			header = i + 1
		}
	}
	return header
}

// columns returns the first column that the preview uses, and how many it spans.
func (t *table) columns() (left, width int) {
	right := -1
	for i := range t.preview {
		_, first, last := t.preview[i].filled()
		if i == 0 || first < left {
			left = first
		}
		right = max(right, last)
	}
	return left, right + 1 - left
}
