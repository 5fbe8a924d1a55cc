package propose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/exec"
)

// Words that betray what a column holds.
const (
	identifierWords = "id ids key code no nr num number ref reference symbol ticker sku uuid guid isin cusip iban ean upc pk nummer codigo"
	amountWords     = "amount amt total sum value price cost balance quantity qty revenue sales net gross tax vat fee debit credit salary " +
		"profit income units count volume weight population paid payment betrag preis menge saldo umsatz summe montant prix importe valor"
	// measureWords name numbers that mean nothing when added up.
	measureWords = "year yr month day week quarter date time timestamp period at zip postcode postal phone fax lat latitude lon lng longitude " +
		"rate ratio percent percentage pct rank index version age flag status type founded jahr"
	groupWords = "region category sector segment department dept branch division account currency country state year period month type status"
)

// A column is the sampled cells under one name.
type column struct {
	name     string
	position int
	cells    []string
	words    []string // of the name, in lower case
	// nameable is false if a profile cannot single the column out.
	nameable bool
	paired   bool
	// combined says that the rows of one key will be summed, so a key need not be unique.
	combined bool
}

func columnsOf(sample exec.Sample) []*column {
	uses := map[string]int{}
	for _, name := range sample.Names {
		uses[fold(name)]++
	}
	columns := make([]*column, len(sample.Names))
	for i, name := range sample.Names {
		columns[i] = &column{
			name: name, position: i, cells: sample.Columns[i], words: wordsOf(name),
			nameable: fold(name) != "" && uses[fold(name)] == 1 && utf8.ValidString(name),
		}
	}
	return columns
}

// fold gives the form in which a run matches names.
func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// wordsOf splits unit_price, Unit Price and unitPrice alike.
func wordsOf(name string) []string {
	var spaced []rune
	previous := ' '
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced = append(spaced, ' ')
		}
		spaced, previous = append(spaced, unicode.ToLower(r)), r
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (c *column) mentions(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(c.words, word) })
}

func (c *column) free() bool { return c.nameable && !c.paired }

func distinct(cells []string) map[string]bool {
	values := map[string]bool{}
	for _, cell := range cells {
		values[cell] = true
	}
	return values
}

func (c *column) isUTF8() bool {
	return utf8.ValidString(c.name) && !slices.ContainsFunc(c.cells, func(cell string) bool { return !utf8.ValidString(cell) })
}

// evenly returns at most n of some items, evenly spaced.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*len(items)/n]
	}
	return picked
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
