package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

const maxFilledMerges = 1 << 22

// A mergeFiller repeats the value of a merged cell in each of its rows.
type mergeFiller struct {
	waiting []area // by their top rows
	active  []mergedCell
}

type mergedCell struct {
	cell
	bottom int64
	value  []byte
}

// newMergeFiller takes a pass of its own over the sheet.
func (w *workbook) newMergeFiller(ctx context.Context, s sheet) (f mergeFiller, err error) {
	scanner, err := w.scanSheet(s)
	if err != nil {
		return f, err
	}
	err = scanner.eachMerge(ctx, func(merged area) error {
		if merged.bottom > merged.top {
			f.waiting = append(f.waiting, merged)
		}
		if len(f.waiting) > maxFilledMerges {
			return fmt.Errorf("%w: more than the limit of %d merged cells to fill", sdk.ErrRefused, maxFilledMerges)
		}
		return nil
	})
	slices.SortFunc(f.waiting, func(a, b area) int { return cmp.Compare(a.top, b.top) })
	return f, errors.Join(err, scanner.close())
}

func (r *row) find(column int) (at int, found bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return c.column - column })
}

// fill is given the rows that are not blank, in order.
func (f *mergeFiller) fill(r *row) error {
	f.active = slices.DeleteFunc(f.active, func(m mergedCell) bool { return m.bottom < r.number })
	for _, m := range f.active {
		m.start, r.text = len(r.text), append(r.text, m.value...)
		m.end = len(r.text)
		if at, found := r.find(m.column); found {
			r.cells[at] = m.cell
		} else {
			r.cells = slices.Insert(r.cells, at, m.cell)
		}
		if err := r.checkSize(); err != nil {
			return err
		}
	}
	for ; len(f.waiting) > 0 && f.waiting[0].top <= r.number; f.waiting = f.waiting[1:] {
		merged := f.waiting[0]
		if at, found := r.find(merged.left); found && merged.top == r.number {
			if slices.ContainsFunc(f.active, func(m mergedCell) bool { return m.column == merged.left }) {
				return fmt.Errorf("the workbook is damaged: the merged cells %s overlap others", merged)
			}
			f.active = append(f.active, mergedCell{r.cells[at], merged.bottom, slices.Clone(r.value(r.cells[at]))})
		}
	}
	return nil
}

// suspectMerges reads the rest of the sheet, and reports the first merged cell that left a blank
// where the sheet shows a value. To repeat it unasked would count a merged amount twice.
func (r *reader) suspectMerges(ctx context.Context) error {
	var down, across bool
	return r.table.scanner.eachMerge(ctx, func(merged area) error {
		left, right := max(merged.left-r.left, 0), min(merged.right-r.left+1, r.Width())
		if merged.bottom < r.firstRow || merged.top > r.lastRow || left >= right {
			return nil
		}
		suspicion := sdk.Suspicion{
			Kind:     "merged_cells",
			Evidence: fmt.Sprintf("the cells %s of sheet %q are merged, and only the first is read as holding the value", merged, r.table.name),
		}
		switch names := r.Columns(); {
		case merged.bottom > merged.top && merged.top < r.lastRow && !r.book.fillMerges && !down:
			down, suspicion.Fix = true, []sdk.Setting{{Name: "merged", Value: "fill", Option: true}}
		case !across && names != nil && merged.top > r.firstRow && slices.ContainsFunc(names[left+1:right], func(name string) bool { return name != "" }):
			across = true
		default:
			return nil
		}
		r.suspicions = append(r.suspicions, suspicion)
		return nil
	})
}
