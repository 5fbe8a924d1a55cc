package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A ledger is records of id, region, note, amount and weight, as they will be written.
type ledger [][]string

// randomLedgers returns two sides with lost, added, changed, repeated and respelt rows. With
// quoted, notes hold line breaks and text that looks like records.
func randomLedgers(rng *rand.Rand, rows int, quoted bool) (sides [2]ledger) {
	pick := func(among ...string) string { return among[rng.IntN(len(among))] }
	note := func() string {
		if !quoted {
			return pick("", "plain", "Plain ", "n/a")
		}
		return pick("", "plain", `" Plain"`, `""`, `"a ""b"", c"`, "\"\n\"", "\"two\r\nlines\n\"",
			"\"\n7,east,x,1.5,1\n8,west,\"\"\"\",2.5,1\n\"", "\",\n,\"", "\"\"\"\n\"\"\"")
	}
	amount := func() string {
		return fmt.Sprintf("%s%d.%02d", pick("", "", "-"), rng.Int64N(10<<rng.IntN(45)), rng.IntN(100))
	}
	region := func() string {
		return pick("east", "East", "west", "", "a region with a long name "+pick("1", "2", "3"), fmt.Sprint("r", rng.IntN(rows/4+1)))
	}
	for i := range rows {
		left := []string{fmt.Sprint("k", i), region(), note(), amount(), fmt.Sprint(1 + rng.IntN(9))}
		right := slices.Clone(left)
		switch rng.IntN(20) {
		case 0:
			right[0] = pick("K", " k", "x", "k0") + fmt.Sprint(i)
		case 1:
			left[0] = fmt.Sprint("k", rng.IntN(rows))
		case 2:
			right[0] = fmt.Sprint("k", rng.IntN(rows))
		case 3:
			right[1] = region()
		case 4:
			right[2] = note()
		case 5:
			right[3] = amount()
		case 6:
			right[3] += pick("0", "4")
		case 7:
			sides[0] = append(sides[0], slices.Clone(left))
		case 8:
			left[0] = ""
		}
		sides[0], sides[1] = append(sides[0], left), append(sides[1], right)
	}
	rng.Shuffle(len(sides[1]), func(i, j int) { sides[1][i], sides[1][j] = sides[1][j], sides[1][i] })
	return sides
}

// A spelling is how a ledger is saved.
type spelling struct {
	separator string
	// untidy adds what only the lenient reader takes: a byte order mark, blank and short rows.
	untidy, titled bool
}

func (s spelling) text(rng *rand.Rand, rows ledger) []byte {
	ending := "\n"
	if s.separator == "," && rng.IntN(2) == 0 {
		ending = "\r\n"
	}
	var text bytes.Buffer
	if s.untidy {
		text.WriteString([]string{"", "\ufeff"}[rng.IntN(2)])
	}
	if s.titled {
		text.WriteString("Ledger for March" + ending + ending)
	}
	for _, row := range append(ledger{{"id", "region", "note", "amount", "weight"}}, rows...) {
		if s.untidy && row[0] != "id" && rng.IntN(30) == 0 {
			row = row[:min(len(row), 4)]
		}
		text.WriteString(strings.Join(row, s.separator) + ending)
		if s.untidy && rng.IntN(15) == 0 {
			text.WriteString(strings.Repeat(ending, 1+rng.IntN(3)))
		}
	}
	return text.Bytes()[:text.Len()-rng.IntN(2)*len(ending)]
}

func gzipped(text []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(text))
	check(w.Close())
	return packed.Bytes()
}

// ledgerProfile uses every kind of part, and checks a group that its summary's limit cuts.
const ledgerProfile = `
left.path = "left.csv"
right.path = "right.csv"
rows = { key = "id", trim = true, columns.amount = { tolerance = 0.005 } }
summary = [
  { name = "regions", by = "region", operations = ["sum amount", "median amount"], format = "%a", rank = 1, limit = 2 },
  { name = "all", operations = ["mean amount"] },
]
explain = [{ sum = "amount", by = "region" }]
check = [
  { name = "nothing lost", count = "only_in_left", max = 0 },
  { name = "amounts", column = "amount", max = 0 },
  { name = "totals", summary = "regions", result = 1, max_percent = 1, allow_one_sided = true },
]
output = [{ dir = "out" }, { path = "out/report.md" }]
`
