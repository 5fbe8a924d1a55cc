package notation

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

// A Currency is the bytes of a mark such as $ or EUR, as written. It is 0 for none.
type Currency uint64

func (c Currency) String() string {
	return string(bytes.TrimRight(binary.BigEndian.AppendUint64(nil, uint64(c)), "\x00"))
}

// Conflicts reports whether both amounts have a mark, and not the same.
func (c Currency) Conflicts(other Currency) bool { return c != other && c != 0 && other != 0 }

// otherMarks are the usual abbreviations with no symbol in them, and the ISO 4217 codes that are
// newer than package currency.
var otherMarks = strings.Fields("kr kr. Kr zł Kč lei Fr. Rs Rs. Rp 円 元 원 MRU SLE UYW VED VES XCG ZWG")

// currencyOf returns 0 unless word is a code, a known abbreviation, or a symbol with the letters
// of a country, as US$ is.
func currencyOf(word []byte) Currency {
	var packed [8]byte
	if copy(packed[:], word) < len(word) {
		return 0
	}
	var capitals, symbols int
	for _, c := range string(word) {
		if 'A' <= c && c <= 'Z' {
			capitals++
		} else if c == '$' || unicode.Is(unicode.Sc, c) {
			symbols++
		}
	}
	known := symbols == 1 && capitals <= 3 && capitals+1 == utf8.RuneCount(word)
	if capitals == 3 && len(word) == 3 {
		_, err := currency.ParseISO(string(word))
		known = err == nil
	}
	if !known && !slices.Contains(otherMarks, string(word)) {
		return 0
	}
	return Currency(binary.BigEndian.Uint64(packed[:]))
}

// Currencies watches the marks of the amounts in one sum. It keeps the two greatest, so that the
// order of additions and merges does not show in its error.
type Currencies [2]Currency

// Add notes the mark of one amount.
func (s *Currencies) Add(c Currency) {
	if c > s[0] {
		s[0], s[1] = c, s[0]
	} else if c < s[0] && c > s[1] {
		s[1] = c
	}
}

// Merge notes the marks of another sum.
func (s *Currencies) Merge(other Currencies) {
	s.Add(other[0])
	s.Add(other[1])
}

// Err returns an error if the amounts had different marks.
func (s *Currencies) Err() error {
	if s[1] == 0 {
		return nil
	}
	return fmt.Errorf("amounts in %s and in %s cannot be added up", s[1], s[0])
}
