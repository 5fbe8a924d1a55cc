package job

import (
	"slices"

	"github.com/tieout/tieout/sdk"
)

// FindOperation returns the operation of a lower-case name.
func FindOperation(known []sdk.Operation, name string) (op sdk.Operation, found bool) {
	if at := slices.IndexFunc(known, func(op sdk.Operation) bool { return op.Name == name }); at >= 0 {
		return known[at], true
	}
	return op, false
}

// EscapeName writes a column's name as compare's operands need it.
func EscapeName(name string) string {
	var escaped []byte
	for i, b := range []byte(name) {
		letter, digit := 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_', '0' <= b && b <= '9'
		if !letter && (i == 0 || !digit) {
			escaped = append(escaped, '\\')
		}
		escaped = append(escaped, b)
	}
	return string(escaped)
}
