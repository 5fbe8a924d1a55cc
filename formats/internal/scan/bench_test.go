package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

// A benchTable has fields of 2 to 14 letters, some of which are spelled by one of the formats.
type benchTable struct {
	name    string
	syntax  Syntax
	width   int
	columns []int
	ending  string
	share   float64
	format  string
}

func benchTables() []benchTable {
	all := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	return []benchTable{
		{"narrow", Strict, 3, []int{0, 2}, "\n", 0, ""},
		{"six", Strict, 6, []int{1, 4, 5}, "\n", 0, ""},
		{"keys", Lenient, 10, all[:2], "\n", 0, ""},
		{"all", Lenient, 10, all, "\n", 0, ""},
		{"crlf", Lenient, 10, all, "\r\n", 0, ""},
		{"quoted", Lenient, 10, all[:2], "\n", 1, `"%s"`},
		{"quoted-all", Lenient, 10, all, "\n", 1, `"%s"`},
		{"doubled", Lenient, 10, all, "\n", 0.05, `"a ""%s"""`},
		{"breaks", Lenient, 10, all[:2], "\n", 0.05, "\"a\n%s\""},
		{"stray", Lenient, 10, all[:2], "\n", 0.01, `%s"`},
		{"wide", Lenient, 200, []int{0, 100, 199}, "\n", 0, ""},
		{"blanks", Blanks, 6, []int{1, 4, 5}, "\n", 0.3, " %s"},
	}
}

func (table benchTable) text(d *Dialect, r *rand.Rand) (text []byte) {
	for len(text) < 128<<10 {
		fields := make([]string, table.width)
		for i := range fields {
			if fields[i] = strings.Repeat("x", 2+r.IntN(7)+r.IntN(7)); r.Float64() < table.share {
				fields[i] = fmt.Sprintf(table.format, fields[i])
			}
		}
		text = append(text, strings.Join(fields, d.Separator)+table.ending...)
	}
	return slices.Grow(text, len(text))
}

func BenchmarkDecoder(b *testing.B) {
	for _, table := range benchTables() {
		d := Dialect{Syntax: table.syntax, Separator: ",", Ending: '\n', Quote: `"`}
		switch table.syntax {
		case Lenient:
			d.Skip = BlankRows
		case Blanks:
			d.Separator, d.Quote = " ", ""
		}
		// Several blocks, so that the processor cannot learn the branches of one.
		r, blocks := rand.New(rand.NewPCG(1, 1)), make([][]byte, 4)
		for i := range blocks {
			blocks[i] = table.text(&d, r)
		}
		for _, k := range supportedKernels() {
			b.Run(table.name+"/"+k.name, func(b *testing.B) {
				decode := d.decoderWith(k, Projection{Columns: table.columns})
				var batch sdk.Batch
				b.SetBytes(int64(len(blocks[0])))
				for i := 0; b.Loop(); i++ {
					batch.Reset()
					batch.Data = blocks[i%len(blocks)]
					if _, _, err := decode(&batch, len(batch.Data), true); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
