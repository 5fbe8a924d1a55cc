package scan

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

var strictField = regexp.MustCompile(`^(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n|\z)`)

// modelCSV reads strict CSV by its grammar, up to the first record that breaks it.
func modelCSV(text string) (cells []string, rows []sdk.Row, valid bool) {
	for rest := text; rest != ""; {
		line := strings.Count(text[:len(text)-len(rest)], "\n")
		var fields []string
		for ending := ","; ending == ","; {
			found := strictField.FindStringSubmatch(rest)
			if found == nil {
				return cells, rows, false
			}
			fields = append(fields, strings.ReplaceAll(found[1], `""`, `"`)+found[2])
			rest, ending = rest[len(found[0]):], found[3]
		}
		cells = append(cells, fields...)
		rows = append(rows, sdk.Row{End: uint32(len(cells)), Width: uint32(len(fields)), Line: uint32(line)})
	}
	return cells, rows, true
}

// checkAgainstModel also holds lenient CSV to the model, wherever that accepts the text.
func checkAgainstModel(t *testing.T, text string) {
	cells, rows, valid := modelCSV(text)
	for _, syntax := range []Syntax{Strict, Lenient} {
		if syntax == Lenient && !valid {
			continue
		}
		d := Dialect{Syntax: syntax, Separator: ",", Ending: '\n', Quote: `"`}
		got := decodeText(t, d.Decoder(Projection{All: true}), text, len(text), true)
		if valid != (got.err == "<nil>") || !slices.Equal(got.cells, cells) || !slices.Equal(got.rows, rows) {
			t.Fatalf("syntax %d, text %q\n got %q %v %s\nwant %q %v, valid %v", syntax, text, got.cells, got.rows, got.err, cells, rows, valid)
		}
	}
}

func TestCSVAgreesWithItsGrammar(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		text := randomTable(r, &dialects()[0], 1+r.IntN(5), 300)
		checkAgainstModel(t, text)
		checkAgainstModel(t, text[:r.IntN(len(text))])
	}
}

func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\"\"\n\",c\r\n\n,\"\"")
	f.Fuzz(checkAgainstModel)
}

// The host reads in blocks, and reads on when a record is cut short.
func TestPiecesReadAsTheWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, d := range dialects() {
		decode := d.Decoder(Projection{All: true})
		for range 100 {
			text := randomTable(r, &d, 1+r.IntN(4), 400)
			want := decodeText(t, decode, text, len(text), true)
			var got outcome
			for rest, size := text, 0; rest != "" && (got.err == "" || got.err == "<nil>"); {
				size = min(size+1+r.IntN(60), len(rest))
				piece := decodeText(t, decode, rest[:size], 1+r.IntN(size), size == len(rest))
				consumed := int(piece.starts[len(piece.rows)])
				got.cells, got.lines, got.err = append(got.cells, piece.cells...), got.lines+piece.lines, piece.err
				rest, size = rest[consumed:], size-consumed
			}
			if !slices.Equal(got.cells, want.cells) || got.lines != want.lines || (got.err == "<nil>") != (want.err == "<nil>") {
				t.Fatalf("%+v, text %q\n got %#v\nwant %#v", d, text, got, want)
			}
		}
	}
}

// Agreement alone would hold even if the kernels handed every record back.
func TestCommonShapesStayOffTheScalarMachine(t *testing.T) {
	csv := Dialect{Syntax: Lenient, Skip: BlankRows, Separator: ",", Ending: '\n', Quote: `"`, Named: 200, Spare: 1}
	for _, k := range supportedKernels() {
		for _, line := range []string{
			"a,b,c\n", "a,b,c\r\n", " ,,c\n", `"a","","c"` + "\r\n", `a,"b ""c"", d","e` + "\n\"\n", strings.Repeat("abc,", 200) + "\r\n",
		} {
			w, c := newWindow(&csv), newCutter(&csv, Projection{Columns: []int{0, 2}})
			text := strings.Repeat(line, 10)
			w.load(&k, slices.Grow([]byte(text), padding), len(text))
			c.cells, c.rows, c.starts = make([]sdk.Span, 64), make([]sdk.Row, 10), make([]uint32, 10)
			if k.cut(c, w); c.row != 10 {
				t.Errorf("%s cut %d of 10 rows like %.30q", k.name, c.row, line)
			}
		}
	}
}
