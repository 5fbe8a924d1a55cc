package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

type sheet struct {
	name, part string
	hidden     bool
}

func sheetNames(sheets []sheet) (names []string) {
	for _, s := range sheets {
		names = append(names, s.name)
	}
	return names
}

func (w *workbook) visibleSheets() []sheet {
	return slices.DeleteFunc(slices.Clone(w.sheets), func(s sheet) bool { return s.hidden })
}

func (w *workbook) Tables() []string { return sheetNames(w.visibleSheets()) }

func (w *workbook) Open(ctx context.Context, name string, source *sdk.Source) (sdk.Reader, error) {
	s, err := w.namedSheet(name)
	if err != nil {
		return nil, err
	}
	r, err := w.newReader(ctx, s, source)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (w *workbook) namedSheet(name string) (sheet, error) {
	at := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.name == name })
	if at < 0 {
		at = slices.IndexFunc(w.sheets, func(s sheet) bool { return sameName(s.name, name) })
	}
	if at < 0 {
		return sheet{}, fmt.Errorf("there is no sheet %q; the sheets are: %s", name, selection.List(sheetNames(w.sheets)))
	}
	return w.sheets[at], nil
}

// onlySheet returns the one visible sheet that has data or, of several, the expected header.
func (w *workbook) onlySheet(ctx context.Context, expect []string) (chosen sheet, ofSeveral bool, err error) {
	visible := w.visibleSheets()
	if len(visible) == 1 {
		return visible[0], false, nil
	}
	var used, matching []sheet
	for _, s := range visible {
		t, err := w.openTable(ctx, s)
		if err != nil {
			return s, false, err
		}
		if len(t.preview) > 0 {
			used = append(used, s)
		}
		if t.preview.holding(expect) >= 0 {
			matching = append(matching, s)
		}
		if err := t.scanner.close(); err != nil {
			return s, false, err
		}
	}
	switch {
	case len(used) == 1:
		return used[0], false, nil
	case len(matching) == 1:
		return matching[0], true, nil
	case len(used) == 0:
		return sheet{}, false, fmt.Errorf("no visible sheet has data; the sheets are: %s", selection.List(sheetNames(w.sheets)))
	}
	return sheet{}, false, fmt.Errorf("choose a sheet with option sheet; those with data are: %s", selection.List(sheetNames(used)))
}
