package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// splitter is what the host asks of a Reader before it decodes on all its workers.
type splitter interface {
	FirstRecord() (offset, lines int64)
	GuessRecord(data []byte) int
	NewDecoder(columns []int) func(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error)
	Dialect() string
}

// table splits rows at / and cells at |.
func table(text string) (rows [][]string) {
	for row := range strings.SplitSeq(text, "/") {
		rows = append(rows, strings.Split(row, "|"))
	}
	return rows
}

// headed makes a case whose first wanted row is the header. Options alternate names and values.
func headed(name, input, want, wantErr string, options ...string) sdktest.FormatCase {
	rows, source := table(want), sdk.Source{Header: true, Options: map[string]string{}}
	for pair := range slices.Chunk(options, 2) {
		source.Options[pair[0]] = pair[1]
	}
	return sdktest.FormatCase{Name: name, Source: source, Input: []byte(input), Columns: rows[0], Want: rows[1:], WantErr: wantErr}
}

// long makes a case of several batches, from the format of a line.
func long(header, line string) sdktest.FormatCase {
	input, want := []byte(header), []byte("id|v")
	for i := range 3000 {
		value := strings.Repeat("x", i%90)
		input, want = fmt.Appendf(input, line, i, value), fmt.Appendf(want, "/%d|%s", i, value)
	}
	return headed("long", string(input), string(want), "")
}

func TestReadersConform(t *testing.T) {
	cases := map[string][]sdktest.FormatCase{
		"csv": {
			long("id,v\r\n", "%d,\"%s\"\r\n"),
			headed("quotes", "a,b\n\"x,\"\"y\"\"\",\"1\r\n2\"\n,\"\"", "a|b/x,\"y\"|1\r\n2/|", ""),
			headed("stray quote", "a,b\n1,2\n3,4\"\n", "a|b/1|2", "record 3, line 3, byte 4"),
			headed("bare CR", "a,b\n\"1\n\",2\n3\r4\n", "a|b/1\n|2", "record 3, line 4, byte 2"),
			headed("open quote", "a,b\n1,\"2\n", "a|b", "never closed"),
			{Name: "no header", Input: []byte("1,2\n\n3\n"), Want: table("1|2//3")},
		},
		"text": {
			long("id\tv\n", "%d\t%s\n"),
			headed("quotes and CRs are data", "a\tb\n\"1\t2\"\r\n", "a|b/\"1|2\"\r", ""),
			headed("blanks", " a  b\n1\t 2\n # note\n3 \n", "a|b/1|2/3|", "", "whitespace", "true", "skip-comments", "true"),
			headed("NUL", "a:b\x001\n:2\x00", "a|b/1\n|2", "", "separator", ":", "zero-terminated", "true"),
		},
		"delimited": {
			long("sep=;\nid;v;\n", "%d;%s;\n;;\n"),
			headed("as saved", "\n a \t b \r\n3\" pipe\t\"x\ty\"\r\n\t\r\n1\t2", "a|b/3\" pipe|x\ty/1|2", ""),
			headed("open quote", "a,b\n1,2\n3,\"4\n", "a|b/1|2", "record 3, line 3, field 2"),
		},
		"jsonl": {long("", "{\"id\":%d,\"v\":\"%s\"}\n")},
	}
	for _, format := range readers() {
		t.Run(format.Name, func(t *testing.T) {
			if err := sdktest.TestFormat(t.Context(), format, cases[format.Name]...); err != nil {
				t.Fatal(err)
			}
			reader, err := format.Open(t.Context(), &sdk.Source{Input: strings.NewReader(string(cases[format.Name][0].Input))})
			if _, splits := reader.(splitter); err != nil || !splits {
				t.Errorf("the reader cannot be split: %v", err)
			}
		})
	}
}
