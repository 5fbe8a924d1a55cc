package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/plugins/internal/canonical"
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
	// uncalculated marks a formula that was saved without its result.
	uncalculated bool
	// doubtful marks one saved with the 0 that some writers put in place of a result.
	doubtful bool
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

// A rowScanner streams the rows of one sheet.
type rowScanner struct {
	*part
	book   *workbook
	number int64 // of the last row started
	raw    []byte
	ended  error
}

func (w *workbook) scan(s sheet) (*rowScanner, error) {
	p, err := w.open(s.part, maxSheetBytes)
	return &rowScanner{part: p, book: w}, err
}

// scan fills r with the next row that is not blank, or returns io.EOF.
func (s *rowScanner) scan(r *row) error {
	for s.ended == nil {
		token, err := s.next()
		tag, _ := token.(xml.StartElement)
		switch {
		case err != nil:
			s.ended = err
		case ends(token, "sheetData") || ends(token, "worksheet"):
			if s.ended = s.finish(); s.ended == nil {
				s.ended = io.EOF
			}
		case tag.Name.Local == "row":
			s.ended = s.scanRow(r, tag)
			if count, _, _ := r.filled(); count > 0 && s.ended == nil {
				return nil
			}
		}
	}
	return s.ended
}

func attribute(tag xml.StartElement, name string) string {
	for _, a := range tag.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}

func (s *rowScanner) scanRow(r *row, tag xml.StartElement) error {
	s.number++
	if number, err := strconv.ParseUint(attribute(tag, "r"), 10, 31); err == nil {
		if int64(number) < s.number {
			return s.blame(fmt.Errorf("row %d is out of order", number))
		}
		s.number = int64(number)
	}
	r.number, r.cells, r.text = s.number, r.cells[:0], r.text[:0]
	for column := -1; len(r.text) <= maxRowBytes; {
		token, err := s.next()
		if err != nil || ends(token, "row") {
			return err
		}
		switch tag, _ := token.(xml.StartElement); tag.Name.Local {
		case "row":
			return s.blame(fmt.Errorf("row %d does not end", r.number))
		case "c":
			if column, err = nextColumn(attribute(tag, "r"), column); err != nil {
				return s.blame(err)
			}
			if err := s.scanCell(r, column, tag); err != nil {
				return fmt.Errorf("cell %s: %w", cellName(column, r.number), err)
			}
		}
	}
	return fmt.Errorf("%w: row %d is longer than the limit of %d MiB", sdk.ErrRefused, r.number, maxRowBytes>>20)
}

// nextColumn reads a reference such as B7. A cell without one follows the previous cell.
func nextColumn(reference string, previous int) (column int, err error) {
	number := previous + 2
	if reference != "" {
		number, err = excelize.ColumnNameToNumber(strings.TrimRight(reference, "0123456789"))
	}
	if err != nil || number <= previous+1 || number > excelize.MaxColumns {
		return 0, fmt.Errorf("cell %.20q is out of place", reference)
	}
	return number - 1, nil
}

func cellName(column int, row int64) string {
	letters, _ := excelize.ColumnNumberToName(column + 1) // nextColumn keeps it in range
	return letters + strconv.FormatInt(row, 10)
}

func (s *rowScanner) scanCell(r *row, column int, tag xml.StartElement) error {
	stored, formula, err := s.scanContent()
	if err != nil {
		return err
	}
	kind := attribute(tag, "t")
	if kind != "str" && kind != "inlineStr" {
		s.raw = bytes.TrimSpace(s.raw)
		stored = len(s.raw) > 0
	}
	c := cell{column: column, start: len(r.text), uncalculated: formula && !stored}
	c.doubtful = formula && s.book.stale && string(s.raw) == "0"
	if stored {
		r.text, err = s.book.spellCell(r.text, s.raw, kind, attribute(tag, "s"))
	}
	if c.end = len(r.text); stored || formula {
		r.cells = append(r.cells, c)
	}
	return err
}

// scanContent leaves a cell's value, as stored, in s.raw.
func (s *rowScanner) scanContent() (stored, formula bool, err error) {
	s.raw = s.raw[:0]
	for err == nil {
		var token xml.Token
		if token, err = s.next(); ends(token, "c") {
			break
		}
		switch tag, _ := token.(xml.StartElement); tag.Name.Local {
		case "f":
			formula = true
		case "v":
			stored = true
			s.raw, err = s.appendText(s.raw[:0])
		case "is":
			stored = true
			s.raw, err = s.appendRichText(s.raw[:0], "is")
		case "c", "row":
			err = s.blame(errors.New("the cell does not end"))
		}
	}
	return stored, formula, err
}

func (w *workbook) spellCell(dst, raw []byte, kind, style string) ([]byte, error) {
	switch kind {
	case "str", "inlineStr", "e":
		return append(dst, raw...), nil
	case "b":
		if truth, err := strconv.ParseBool(string(raw)); err == nil {
			return canonical.Bool(dst, truth), nil
		}
	case "s":
		if index, err := strconv.Atoi(string(raw)); err == nil {
			text, err := w.sharedString(index)
			return append(dst, text...), err
		}
	case "d":
		return spellISO(dst, string(raw), w.numberKind(style)), nil
	case "n", "":
		if x, err := strconv.ParseFloat(string(raw), 64); err == nil {
			format := w.numberKind(style)
			// Programs other than Excel store long identifiers in full. A double would merge them.
			if digits := bytes.TrimPrefix(raw, []byte("-")); format == 0 && isLongInteger(digits) {
				return append(dst, raw...), nil
			}
			return spellNumber(dst, x, format, w.date1904), nil
		}
	}
	return dst, fmt.Errorf("the workbook is damaged: %.40q is no value of type %.20q", raw, kind)
}

func (w *workbook) numberKind(style string) numberKind {
	index := 0
	if style != "" {
		index, _ = strconv.Atoi(style) // an unknown style is the default one
	}
	if index < 0 || index >= len(w.styles) {
		return 0
	}
	return w.styles[index]
}

func isLongInteger(digits []byte) bool {
	return len(digits) > excelDigits && digits[0] != '0' && len(bytes.TrimLeft(digits, "0123456789")) == 0
}
