// Package canonical gives each typed value the one text that every format uses for it, so that the
// same data in two formats ties out. Its functions append to dst, as strconv's do.
package canonical

import (
	"encoding/hex"
	"fmt"

	"github.com/tieout/tieout/sdk"
)

// A Style holds the notations that the user may choose.
type Style struct {
	Null         string
	BinaryAsText bool
}

// NullOption declares the option behind Style.Null.
func NullOption() sdk.Option {
	return sdk.Option{Name: "null", Help: "text of a null, to tell it from an empty string"}
}

// BinaryOption declares the option behind Style.Binary.
func BinaryOption() sdk.Option {
	return sdk.Option{Name: "binary", Default: "hex", Help: "write binary values as hex, or take their bytes as text"}
}

// NewStyle reads NullOption and BinaryOption.
func NewStyle(options map[string]string) (Style, error) {
	binary := options["binary"]
	if binary != "" && binary != "hex" && binary != "text" {
		return Style{}, fmt.Errorf("option binary must be hex or text, not %q", binary)
	}
	return Style{Null: options["null"], BinaryAsText: binary == "text"}, nil
}

// Binary appends bytes that are not declared to be text.
func (s Style) Binary(dst, value []byte) []byte {
	if s.BinaryAsText {
		return append(dst, value...)
	}
	return Hex(dst, value)
}

// Hex appends bytes as \x and two digits for each.
func Hex(dst, value []byte) []byte {
	return hex.AppendEncode(append(dst, `\x`...), value)
}

// Bool appends true or false.
func Bool(dst []byte, value bool) []byte {
	if value {
		return append(dst, "true"...)
	}
	return append(dst, "false"...)
}

// UUID appends 16 bytes in the usual five groups.
func UUID(dst, value []byte) []byte {
	dst = hex.AppendEncode(dst, value[:4])
	for _, group := range [...][]byte{value[4:6], value[6:8], value[8:10], value[10:16]} {
		dst = hex.AppendEncode(append(dst, '-'), group)
	}
	return dst
}
