package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func dialects() []Dialect {
	lenient := func(skip Skip, separator, quote, escape string, named, spare int) Dialect {
		return Dialect{
			Syntax: Lenient, Skip: skip, Separator: separator, Ending: '\n', Quote: quote, Escape: escape, Named: named, Spare: spare,
			Habits: skip == BlankRows, Wrapped: spare == 2,
		}
	}
	return []Dialect{
		{Syntax: Strict, Separator: ",", Ending: '\n', Quote: `"`},
		{Syntax: Plain, Separator: ",", Ending: '\n'},
		{Syntax: Plain, Separator: "\t", Ending: 0, Skip: Comments},
		{Syntax: Plain, Separator: "\n", Ending: '\n'},
		{Syntax: Plain, Separator: ";", Ending: '\n', Skip: Comments},
		{Syntax: Blanks, Separator: "\t", Ending: '\n'},
		{Syntax: Blanks, Separator: "\t", Ending: 0, Skip: Comments},
		lenient(BlankRows, ",", `"`, "", 3, 0),
		lenient(BlankRows, ",", `"`, "", 2, 2),
		lenient(BlankRows, ",", `"`, "", 1, 1),
		lenient(BlankRows, ",", `"`, "", 11, 2),
		lenient(BlankRows, "\t", `"`, "", 0, 0),
		lenient(BlankRows, " ", "'", "", 0, 0),
		lenient(BlankRows, ";", "", "", 3, 1),
		lenient(EmptyLines, ",", `"`, `\`, 0, 0),
		lenient(BlankRows, "||", `"`, "", 0, 0),
		{Syntax: Lenient, Skip: BlankRows, Separator: ",", Ending: '\r', Quote: `"`},
	}
}

// An outcome is all that a Decoder's caller can see.
type outcome struct {
	cells  []string
	rows   []sdk.Row
	starts []uint32
	lines  int
	err    string
}

// decodeText pads the text with bytes that would mislead a kernel that heeded them.
func decodeText(t *testing.T, decode Decoder, text string, stop int, final bool) (o outcome) {
	b := sdk.Batch{Data: []byte(text + strings.Repeat("\n\",\r", padding/4))[:len(text)]}
	starts, lines, err := decode(&b, stop, final)
	if string(b.Data[:len(text)]) != text {
		t.Fatalf("decoding changed the data %q", text)
	}
	for _, cell := range b.Cells {
		o.cells = append(o.cells, string(b.Data[cell.Off:cell.Off+cell.Len]))
	}
	o.rows, o.starts, o.lines, o.err = b.Rows, slices.Clone(starts), lines, fmt.Sprint(err)
	return o
}

// A panel is the scalar machine and every kernel, reused from text to text as the host does.
type panel struct {
	about    string
	scalar   Decoder
	decoders map[string]Decoder
}

func newPanel(d Dialect, projection Projection) panel {
	p := panel{fmt.Sprintf("%+v %+v", d, projection), d.decoderWith(kernels{}, projection), map[string]Decoder{}}
	for _, k := range supportedKernels() {
		p.decoders[k.name] = d.decoderWith(k, projection)
	}
	return p
}

func (p panel) check(t *testing.T, text string, stop int, final bool) {
	want := decodeText(t, p.scalar, text, stop, final)
	for name, decode := range p.decoders {
		got := decodeText(t, decode, text, stop, final)
		if !slices.Equal(got.cells, want.cells) || !slices.Equal(got.rows, want.rows) ||
			!slices.Equal(got.starts, want.starts) || got.lines != want.lines || got.err != want.err {
			t.Fatalf("%s, %s, stop %d, final %v, text %.2000q\n got %.2000s\nwant %.2000s",
				name, p.about, stop, final, text, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
		}
	}
}

// randomTable writes a table in a dialect, with a random share of each kind of oddity.
func randomTable(r *rand.Rand, d *Dialect, width, size int) string {
	share := func() float64 { return []float64{0, 0, 0.002, 0.05, 0.5, 1}[r.IntN(6)] }
	quoted, empty, crlf, ragged, noise := share(), share()*0.9, share(), share()/4, share()/20
	longest := []int{1, 4, 12, 150}[r.IntN(4)]
	inner := []string{"x", "y", " ", "é", d.Separator, d.Quote + d.Quote, "\n", "\r\n", "\r"}[:1+r.IntN(9)]
	odd := []string{d.Quote, d.Separator, "\r", "\n", "\x00", " ", "\t", "#", `\`, "\xff", "|"}
	var out strings.Builder
	for out.Len() < size {
		fields := width
		if r.Float64() < ragged {
			fields = r.IntN(width + 3)
		}
		for field := range fields {
			if field > 0 {
				out.WriteString(d.Separator)
			}
			quote, alphabet := "", []string{"a", "b", "1", "2", "3", " "}
			if d.Quote != "" && r.Float64() < quoted {
				quote, alphabet = d.Quote, inner
			}
			out.WriteString(quote)
			for n := 1 + r.IntN(longest); n > 0 && r.Float64() >= empty; n-- {
				out.WriteString(alphabet[r.IntN(len(alphabet))])
			}
			out.WriteString(quote)
			if r.Float64() < noise {
				out.WriteString(odd[r.IntN(len(odd))])
			}
		}
		if r.Float64() < crlf {
			out.WriteByte('\r')
		}
		out.WriteByte(d.Ending)
	}
	return out.String()
}

func randomProjection(r *rand.Rand, width int) (p Projection) {
	share := []float64{0, 0.1, 0.5, 1}[r.IntN(4)]
	for column := range width + r.IntN(8)/7 {
		if r.Float64() < share {
			p.Columns = append(p.Columns, column)
		}
	}
	switch r.IntN(5) {
	case 0:
		return Projection{All: true}
	case 1: // leading columns have a kernel of their own
		p.Columns = slices.DeleteFunc(p.Columns, func(column int) bool { return column >= width/3 })
	}
	return p
}

func TestKernelsAgreeWithTheScalarMachine(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, d := range dialects() {
		for range 20 {
			width := []int{1, 2, 3, 4, 11, 200}[r.IntN(6)]
			p := newPanel(d, randomProjection(r, width))
			for _, size := range []int{3 * windowBytes, 2000, 300, 300, 300, 100} {
				text := randomTable(r, &d, width, size)
				p.check(t, text, len(text), true)
				cut := r.IntN(len(text) + 1)
				p.check(t, text[:cut], r.IntN(cut+2), r.IntN(2) == 0)
			}
		}
	}
}

func TestKernelsAgreeAtEveryCut(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, d := range dialects() {
		for range 6 {
			p, text := newPanel(d, randomProjection(r, 3)), randomTable(r, &d, 3, 140)
			for cut := range min(len(text), 200) {
				p.check(t, text[:cut], cut, false)
				p.check(t, text[:cut], cut, true)
				p.check(t, text[cut:], len(text), true)
				p.check(t, text, cut, true)
			}
		}
	}
}

func TestKernelsAgreeOnWindowsFullOfOneByte(t *testing.T) {
	for _, d := range dialects() {
		p := newPanel(d, Projection{Columns: []int{0, 1}})
		for _, filler := range []string{d.Separator, string(d.Ending), `"`, "\r", " ", "x", "x" + string(d.Ending)} {
			for _, size := range []int{windowBytes - 2, windowBytes - 1, windowBytes, 2 * windowBytes} {
				text := "a" + d.Separator + strings.Repeat(filler, size-1) + string(d.Ending)
				p.check(t, text, len(text), true)
				p.check(t, text[2:], len(text), true)
			}
		}
	}
}

func FuzzKernels(f *testing.F) {
	for i := range dialects() {
		f.Add("a,\"b\"\"\n\",c\r\n\n , ,\n#x\ty;z,,\n1 2  3\x00", uint8(i), uint16(i), uint16(30), uint8(i*5), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8, columns, stop uint16, indent uint8, final bool) {
		projection := Projection{All: columns == 0}
		for column := range 15 {
			if columns>>column&1 == 1 {
				projection.Columns = append(projection.Columns, column)
			}
		}
		all := dialects()
		text = strings.Repeat("x", int(indent)) + text
		newPanel(all[int(dialect)%len(all)], projection).check(t, text, int(stop)+int(indent), final)
	})
}
