package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// isBare reports whether a value's text is itself JSON, as that of nan and inf is not.
func isBare(kind sdk.Kind, text []byte) bool {
	switch kind {
	case sdk.KindBoolean, sdk.KindInteger, sdk.KindDecimal:
		return len(text) > 0
	case sdk.KindFloat32, sdk.KindFloat64:
		return len(text) > 0 && bytes.IndexByte(text, 'n') < 0
	}
	return false
}

// appendQuoted escapes only what JSON must. encoding/json escapes more, and replaces bytes that
// are not UTF-8, which would make different values equal.
func appendQuoted[Text string | []byte](dst []byte, text Text) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		b := text[i]
		if b >= ' ' && b != '"' && b != '\\' {
			dst = append(dst, b)
		} else if short := strings.IndexByte("\"\\\b\f\n\r\t", b); short >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[short])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, b)
		}
	}
	return append(dst, '"')
}
