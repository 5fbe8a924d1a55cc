package text

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/value/decimal"
)

// AppendJSON appends a form that JSON texts of equal value share, and reports whether cell is one.
// Of members with one name the last counts, as in PostgreSQL's jsonb.
func AppendJSON(dst, cell []byte) ([]byte, bool) {
	if !utf8.Valid(cell) || !json.Valid(cell) {
		return dst, false
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(cell))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return dst, false
	}
	form := appendJSONValue(nil, value)
	// The decoder turns every lone surrogate into U+FFFD, which would make different ones equal.
	if bytes.ContainsRune(form, utf8.RuneError) && bytes.Contains(bytes.ToLower(cell), []byte(`\ud`)) {
		return dst, false
	}
	return append(dst, form...), true
}

func appendJSONValue(dst []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case string:
		return strconv.AppendQuote(dst, v)
	case json.Number:
		if form, ok := decimal.AppendCanonical(dst, []byte(v)); ok {
			return form
		}
		return append(dst, v...)
	case []any:
		dst = append(dst, '[')
		for _, element := range v {
			dst = append(appendJSONValue(dst, element), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']')
	case map[string]any:
		dst = append(dst, '{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			dst = append(appendJSONValue(append(strconv.AppendQuote(dst, name), ':'), v[name]), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), '}')
	}
	return append(dst, "null"...)
}

// MayBeSameJSON cheaply rules out most pairs of trimmed cells that are not one array or object.
func MayBeSameJSON(a, b []byte) bool {
	if len(a) == 0 || len(b) == 0 || a[0] != b[0] || a[0] != '{' && a[0] != '[' {
		return false
	}
	x, leftSure := checksum(a)
	y, rightSure := checksum(b)
	return x == y || !leftSure || !rightSure
}

// checksum adds up the bytes that spacing, order and padding with zeros leave alone. Escapes and
// exponents change them all the same.
func checksum(cell []byte) (sum int, sure bool) {
	for i, c := range cell {
		if c == '\\' || c|0x20 == 'e' && i > 0 && IsDigit(cell[i-1]) {
			return 0, false
		}
		if c > '0' {
			sum += int(c) * int(c)
		}
	}
	return sum, true
}
