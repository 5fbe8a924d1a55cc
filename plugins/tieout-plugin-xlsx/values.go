package main

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

// appendValue appends the text of a cell that holds raw as the given type.
func (w *workbook) appendValue(dst, raw, stored []byte, style int) ([]byte, error) {
	var kind numberKind
	if style < len(w.styles) {
		kind = w.styles[style]
	}
	switch string(stored) {
	case "str", "inlineStr", "e":
		return append(dst, raw...), nil
	case "b":
		if truth, err := strconv.ParseBool(string(raw)); err == nil {
			return canonical.Bool(dst, truth), nil
		}
	case "s":
		if index, ok := parseIndex(raw); ok {
			text, err := w.sharedString(index)
			return append(dst, text...), err
		}
	case "d":
		return appendISO(dst, string(raw), kind, w.date1904), nil
	case "n", "":
		x, err := strconv.ParseFloat(string(raw), 64)
		switch {
		case err != nil:
		case kind != 0:
			return appendSerial(dst, x, kind, w.date1904), nil
		case w.digits > 0:
			return canonical.Float(dst, roundDigits(x, w.digits), 64), nil
		case isLongInteger(raw):
			// Programs other than Excel store long identifiers in full. A double would merge them.
			return append(dst, raw...), nil
		default:
			return canonical.Float(dst, x, 64), nil
		}
	}
	return dst, fmt.Errorf("the workbook is damaged: %.40q is no value of type %.20q", raw, stored)
}

func roundDigits(x float64, digits int) float64 {
	var buffer [32]byte
	rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], x, 'e', digits-1, 64)), 64)
	if err != nil {
		return x // too near the largest double to round up
	}
	return rounded
}

func isLongInteger(number []byte) bool {
	digits := bytes.TrimPrefix(number, []byte("-"))
	return len(digits) > excelDigits && digits[0] != '0' && len(bytes.TrimLeft(digits, "0123456789")) == 0
}
