package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/sdk"
)

const maxRowBytes = 64 << 20

// A row holds the cells that have a value, from left to right.
type row struct {
	number int64
	cells  []cell
	text   []byte
}

type cell struct {
	column     int // from 0
	start, end int // in the row's text
	// numeric marks a number, a date or a time.
	numeric bool
	// uncalculated marks a formula that was saved without its result.
	uncalculated bool
	// placeholder marks one saved with the 0 that some writers put in place of a result.
	placeholder bool
}

func (r *row) value(c cell) []byte { return r.text[c.start:c.end] }

func (c cell) blank() bool { return c.start == c.end && !c.uncalculated }

// filled returns the number of cells that are not blank, and the columns of the first and last.
func (r *row) filled() (count, first, last int) {
	for _, c := range r.cells {
		if !c.blank() {
			if count++; count == 1 {
				first = c.column
			}
			last = c.column
		}
	}
	return count, first, last
}

func (r *row) count() int {
	count, _, _ := r.filled()
	return count
}

func (r *row) checkSize() error {
	if len(r.text) > maxRowBytes {
		return fmt.Errorf("%w: row %d is longer than the limit of %d MiB", sdk.ErrRefused, r.number, maxRowBytes>>20)
	}
	return nil
}

// A rowScanner streams the rows of one sheet.
type rowScanner struct {
	*part
	book   *workbook
	number int64  // of the last row started
	raw    []byte // the current cell's value, as stored
	stored []byte // and its type
	ended  error
}

func (w *workbook) scanSheet(s sheet) (*rowScanner, error) {
	p, err := w.openPart(s.part, maxSheetBytes)
	return &rowScanner{part: p, book: w}, err
}

// nextRow fills r with the next row, or returns io.EOF.
func (s *rowScanner) nextRow(ctx context.Context, r *row) error {
	for s.ended == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		switch s.ended = s.next(); {
		case s.ended != nil:
		case s.ends("sheetData") || s.ends("worksheet"):
			s.ended = io.EOF
		case s.starts("row"):
			s.ended = s.scanRow(r)
			return s.ended
		}
	}
	return s.ended
}

// eachMerge reads the rest of the sheet, where its merged cells are listed after the rows.
func (s *rowScanner) eachMerge(ctx context.Context, visit func(area) error) error {
	for !s.ends("worksheet") {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.next(); err != nil {
			return err
		}
		if !s.starts("mergeCell") {
			continue
		}
		if merged, ok := parseArea(s.attribute("ref")); ok {
			if err := visit(merged); err != nil {
				return err
			}
		}
	}
	return s.finish()
}

func (s *rowScanner) scanRow(r *row) error {
	s.number++
	if number, ok := parseIndex(s.attribute("r")); ok {
		if int64(number) < s.number {
			return damaged(s.path, fmt.Errorf("row %d is out of order", number))
		}
		s.number = int64(number)
	}
	r.number, r.cells, r.text = s.number, r.cells[:0], r.text[:0]
	for column := -1; len(r.text) <= maxRowBytes; {
		err := s.next()
		switch {
		case err != nil || s.ends("row"):
			return err
		case s.starts("row"):
			return damaged(s.path, fmt.Errorf("row %d does not end", r.number))
		case s.starts("c"):
			if column, err = nextColumn(s.attribute("r"), column); err != nil {
				return damaged(s.path, err)
			}
			if err := s.scanCell(r, column); err != nil {
				return fmt.Errorf("cell %s: %w", cellName(column, r.number), err)
			}
		}
	}
	return r.checkSize()
}

// nextColumn reads a reference such as B7. A cell without one follows the previous cell.
func nextColumn(reference []byte, previous int) (int, error) {
	column := previous + 1
	if len(reference) > 0 {
		column, _ = cutColumn(reference)
	}
	if column <= previous || column >= maxColumns {
		return 0, fmt.Errorf("cell %.20q is out of place", reference)
	}
	return column, nil
}

func (s *rowScanner) scanCell(r *row, column int) error {
	s.stored = append(s.stored[:0], s.attribute("t")...)
	style, _ := parseIndex(s.attribute("s"))
	hasValue, formula, err := s.scanContent()
	if err != nil {
		return err
	}
	if string(s.stored) != "str" && string(s.stored) != "inlineStr" {
		s.raw = bytes.TrimSpace(s.raw)
		hasValue = len(s.raw) > 0
	}
	c := cell{column: column, start: len(r.text), uncalculated: formula && !hasValue}
	c.placeholder = formula && s.book.stale && string(s.raw) == "0"
	if hasValue {
		c.numeric = len(s.stored) == 0 || string(s.stored) == "n" || string(s.stored) == "d"
		r.text, err = s.book.appendValue(r.text, s.raw, s.stored, style)
	}
	if c.end = len(r.text); hasValue || formula {
		r.cells = append(r.cells, c)
	}
	return err
}

// scanContent leaves a cell's value, as stored, in s.raw.
func (s *rowScanner) scanContent() (hasValue, formula bool, err error) {
	s.raw = s.raw[:0]
	for err == nil {
		if err = s.next(); err != nil || s.ends("c") {
			break
		}
		if s.kind != startTag {
			continue
		}
		switch string(s.name) {
		case "f":
			formula = true
		case "v":
			hasValue = true
			s.raw, err = s.appendText(s.raw[:0])
		case "is":
			hasValue = true
			s.raw, err = s.appendRichText(s.raw[:0], "is")
		case "c", "row":
			err = damaged(s.path, errors.New("the cell does not end"))
		}
	}
	return hasValue, formula, err
}
