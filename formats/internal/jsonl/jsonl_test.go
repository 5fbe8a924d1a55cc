package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestConformance(t *testing.T) {
	type row = []string
	good := func(name, input string, columns row, want ...row) sdktest.FormatCase {
		return sdktest.FormatCase{Name: name, Source: sdk.Source{Header: true}, Input: []byte(input), Columns: columns, Want: want}
	}
	bad := func(input, message string) sdktest.FormatCase {
		return sdktest.FormatCase{Name: message, Input: []byte(input), WantErr: message}
	}
	chosen := good("chosen fields", `{"a":1,"x":[],"y":2,"b,c":3}`, row{"b,c", "a", "z"}, row{"3", "1", ""})
	chosen.Source.Options = map[string]string{"fields": `"b,c",a,z`}
	deep := strings.Repeat("[", maxDepth-1) + strings.Repeat("]", maxDepth-1)
	err := sdktest.TestFormat(t.Context(), Format(),
		good("names in any order", "{\"a\":1,\"b\":2}\r\n\n \t\r\n { \"b\" : 3 , \"\\u0061\" : 4 } \n{}\n{\"c\":5}",
			row{"a", "b", "c"}, row{"1", "2", ""}, row{"4", "3", ""}, row{"", "", ""}, row{"", "", "5"}),
		good("values as written", `{"a":1.50,"b":-0,"c":1E+400,"d":12345678901234567890123,"e":null,"f":true,"g":{"x": [1, "\n"]},"h":NaN}`,
			strings.Split("abcdefgh", ""), row{"1.50", "-0", "1E+400", "12345678901234567890123", "", "true", `{"x": [1, "\n"]}`, "NaN"}),
		good("escapes", `{"a":"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00","b":"\ud800","c":"\udc01\u0041","d":"null"}`,
			row{"a", "b", "c", "d"}, row{"\"\\/\b\f\n\r\té😀", "\xed\xa0\x80", "\xed\xb0\x81A", "null"}),
		good("nesting at the limit", `{"a":`+deep+`}`, row{"a"}, row{deep}),
		chosen,
		bad(`{"a":[`+deep+`]}`, "nested deeper than the limit of 1000"),
		bad("{\"a\":1}\n\n{\"a\":1,\"a\":2}", `record 2, line 3, byte 12, column "a": the object has this name twice`),
		bad("{\"a\":\n1}", `line 1, byte 6, column "a": malformed JSON: the line ends inside its object`),
		bad(`{"a":1}{"a":2}`, "byte 8: malformed JSON: expected a line feed"),
		bad(`{"a":007}`, `expected a comma or }, not "0"`),
		bad("{\"a\":1}\n[{\"a\":1}]", "JSON array"),
		bad("\n", "empty"),
	)
	if err != nil {
		t.Fatal(err)
	}
}

func readAll(t *testing.T, input string, options map[string]string) (rows []map[string]string, err error) {
	reader, err := open(t.Context(), &sdk.Source{Input: strings.NewReader(input), Options: options})
	for err == nil {
		var b sdk.Batch
		err = reader.Read(t.Context(), &b)
		for i := range b.Rows {
			row := map[string]string{}
			for column, name := range reader.Columns() {
				row[name] = string(b.Record(i).Field(column))
			}
			rows = append(rows, row)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, err
}

func TestALateFieldIsNeverDropped(t *testing.T) {
	line := `{"a":"` + strings.Repeat("x", 1024-9) + "\"}\n"
	const lines = sampleBytes / 1024
	if rows, err := readAll(t, strings.Repeat(line, lines-1)+`{"b":1}`+"\n"+line, nil); err != nil || rows[lines-1]["b"] != "1" {
		t.Errorf("a field at the end of the sample was not read: %v", err)
	}
	late := strings.Repeat(line, lines) + `{"b":1}`
	if _, err := readAll(t, late, nil); err == nil || !strings.Contains(err.Error(), `line 4097, byte 2, column "b"`) {
		t.Errorf("a field past the sample gave %v", err)
	}
	if rows, err := readAll(t, late, map[string]string{"late-fields": "b"}); err != nil || rows[lines]["b"] != "1" {
		t.Errorf("a declared late field was not read: %v", err)
	}
}

func TestLimitsOnNames(t *testing.T) {
	names := func(count int) string {
		var out strings.Builder
		for i := range count {
			fmt.Fprintf(&out, "{\"%d\":0}\n", i)
		}
		return out.String()
	}
	for want, input := range map[string]string{"more fields": names(scan.MaxFields + 1), "too sparse": names(20_000)} {
		if _, err := readAll(t, input, nil); !errors.Is(err, sdk.ErrRefused) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal that says %q", err, want)
		}
	}
}

// model reads a line with encoding/json.
func model(line string) (row map[string]string, ok bool) {
	if !json.Valid([]byte(line)) || !strings.HasPrefix(strings.TrimSpace(line), "{") {
		return nil, false
	}
	in, row := json.NewDecoder(strings.NewReader(line)), map[string]string{}
	for _, _ = in.Token(); in.More(); {
		name, _ := in.Token()
		var value json.RawMessage
		_ = in.Decode(&value)
		text := string(value)
		if value[0] == '"' || text == "null" {
			text = ""
			_ = json.Unmarshal(value, &text)
		}
		if _, twice := row[name.(string)]; twice {
			return nil, false
		}
		row[name.(string)] = text
	}
	return row, true
}

// unlikeModel matches what this format reads differently on purpose.
var unlikeModel = regexp.MustCompile(`(?i)\\ud[89a-f]|nan|infinity|\n|^[ \t\r]*$`)

// checkAgainstModel puts a regular line first, so that the leads learnt from it are tried.
func checkAgainstModel(t *testing.T, line string) {
	if unlikeModel.MatchString(line) || !utf8.ValidString(line) || len(line) > maxDepth {
		return
	}
	want, ok := model(line)
	rows, err := readAll(t, `{"id":1,"name": "x","n":2}`+"\n"+line, nil)
	if ok != (err == nil) {
		t.Fatalf("%q gave error %v, but valid is %v", line, err, ok)
	}
	if !ok {
		return
	}
	for name := range want {
		if _, found := rows[1][name]; !found {
			t.Fatalf("%q lost the field %q", line, name)
		}
	}
	for name, got := range rows[1] {
		if got != want[name] {
			t.Fatalf("%q has %q = %q, want %q", line, name, got, want[name])
		}
	}
}

const sampleLine = `{"id":-1234567890.50e+3,"name": "a long \"é\" \u00e9\\ text","n":[0,{"x":null, "y":[]},true,""],"":false,"z":null}`

func TestDamagedLinesReadAsEncodingJSONReadsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const alphabet = "{}[]\",:\\/ \t\r\x00\x1f\x7f-+.019eEun_"
	for range 2500 {
		line := []byte(sampleLine)
		for range r.IntN(3) {
			at := r.IntN(len(line) - 4)
			patch := bytes.Repeat([]byte{alphabet[r.IntN(len(alphabet))]}, r.IntN(2))
			line = append(append(bytes.Clone(line[:at]), patch...), line[at+r.IntN(4):]...)
		}
		checkAgainstModel(t, string(line))
	}
	for cut := range len(sampleLine) {
		checkAgainstModel(t, sampleLine[:cut])
	}
}

func FuzzLine(f *testing.F) {
	f.Add(sampleLine)
	f.Fuzz(checkAgainstModel)
}

func BenchmarkDecoder(b *testing.B) {
	var text []byte
	for r := rand.New(rand.NewPCG(1, 1)); len(text) < 512<<10; {
		text = fmt.Appendf(text, `{"id":%d,"account":"A%d","amount":%.2f,"posted":"2024-01-31","open":%v,"memo":"%s"}`+"\n",
			len(text), r.IntN(1e6), r.NormFloat64()*1e3, r.IntN(2) == 0, strings.Repeat("x", r.IntN(30)))
	}
	g := &grammar{columns: map[string]int{}}
	g.add("id", "account", "amount", "posted", "open", "memo")
	decode, batch := g.Decoder(scan.Projection{All: true}), &sdk.Batch{}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		batch.Reset()
		batch.Data = text
		if _, _, err := decode(batch, len(text), true); err != nil {
			b.Fatal(err)
		}
	}
}
