package profile

import (
	"fmt"
	"strings"
	"unicode"
)

// Key writes a name as a TOML key.
func Key(name string) string {
	if name != "" && strings.Trim(name, wordCharacters+"-") == "" {
		return name
	}
	return quote(name)
}

// Text writes UTF-8 text as a value that a profile reads back unchanged. Like a Key, it is one
// line of printable characters, so it is also safe in a comment and on a terminal.
func Text(text string) string {
	return quote(strings.ReplaceAll(text, "${", "$${"))
}

// List writes texts as a list.
func List(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Text(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quote differs from go-toml's encoder in escaping all that is not printable.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\t':
			quoted.WriteString(`\t`)
		case unicode.IsPrint(r):
			quoted.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			fmt.Fprintf(&quoted, `\U%08X`, r)
		}
	}
	return quoted.String() + `"`
}
