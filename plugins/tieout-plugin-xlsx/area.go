package main

import (
	"bytes"
	"strconv"
)

// The size of a sheet.
const maxColumns, maxRows = 16_384, 1_048_576

// An area is a rectangle of cells, edges included. Rows count from 1 and columns from 0.
type area struct {
	top, bottom int64
	left, right int
}

// parseArea reads a reference such as B2:C4, or B2.
func parseArea(reference []byte) (a area, ok bool) {
	first, last, found := bytes.Cut(bytes.ReplaceAll(reference, []byte("$"), nil), []byte(":"))
	if !found {
		last = first
	}
	a.left, first = cutColumn(first)
	a.right, last = cutColumn(last)
	top, _ := parseIndex(first)
	bottom, _ := parseIndex(last)
	a.top, a.bottom = int64(top), int64(bottom)
	return a, 0 <= a.left && a.left <= a.right && a.right < maxColumns && 0 < top && top <= bottom
}

func (a area) String() string { return cellName(a.left, a.top) + ":" + cellName(a.right, a.bottom) }

// cutColumn reads the letters of a reference such as B7. Without any, the column is -1.
func cutColumn(reference []byte) (column int, rest []byte) {
	for rest = reference; len(rest) > 0 && column <= maxColumns; rest = rest[1:] {
		letter := (rest[0] | ('a' - 'A')) - 'a'
		if letter >= 26 {
			break
		}
		column = 26*column + int(letter) + 1
	}
	return column - 1, rest
}

// parseIndex reads the number of a row, a style or a shared string.
func parseIndex(digits []byte) (n int, ok bool) {
	const maxDigits = 9
	for _, b := range digits {
		if b-'0' > 9 {
			return 0, false
		}
		n = 10*n + int(b-'0')
	}
	if len(digits) == 0 || len(digits) > maxDigits {
		return 0, false
	}
	return n, true
}

func cellName(column int, row int64) string { return string(appendCellName(nil, column, row)) }

func appendCellName(dst []byte, column int, row int64) []byte {
	return strconv.AppendInt(appendColumnName(dst, column), row, 10)
}

func appendColumnName(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumnName(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}
