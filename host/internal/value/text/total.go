package text

import (
	"slices"
	"strings"
	"unicode"
)

// NamesTotal reports whether a short cell has a word for a total. It is plain if it says nothing
// else, as the name of a firm would.
func NamesTotal(cell []byte) (named, plain bool) {
	const longest = 40
	if len(cell) > longest {
		return false, false
	}
	totals := strings.Fields("total totals subtotal sum summe gesamt gesamtsumme totaal totale totali totaux somme suma soma итого 合計 合计 总计")
	qualifiers := strings.Fields("grand sub report overall général general geral generale")
	words := strings.FieldsFunc(strings.ToLower(string(cell)), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(qualifiers, word) })
	named = slices.ContainsFunc(words, func(word string) bool { return slices.Contains(totals, word) })
	return named, named && len(words) == 1 && !slices.ContainsFunc(cell, IsDigit)
}
