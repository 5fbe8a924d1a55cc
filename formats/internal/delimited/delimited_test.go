package delimited

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

// read returns the header and rows, with | between cells and / between rows.
func read(t testing.TB, input, expect, options string) (string, error) {
	src := &sdk.Source{Input: strings.NewReader(input), Header: true, Expect: strings.Fields(expect), Options: map[string]string{}}
	for pair := range strings.FieldsSeq(options) {
		name, value, _ := strings.Cut(pair, "=")
		src.Options[name] = value
	}
	reader, err := open(t.Context(), src)
	if err != nil {
		return "", err
	}
	rows := []string{strings.Join(reader.Columns(), "|")}
	for err == nil {
		var b sdk.Batch
		err = reader.Read(t.Context(), &b)
		for i := range b.Rows {
			cells := make([]string, b.Rows[i].Width)
			for j := range cells {
				cells[j] = string(b.Record(i).Field(j))
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.Join(rows, "/"), err
}

type layout struct{ name, input, expect, options, want string }

func layouts() []layout {
	const clean = "id|v/1|a/2|b"
	return []layout{
		{"plain", "id,v\n1,a\n2,b", "id", "", clean},
		{"semicolons", "id;v\r\n1;a,5\r\n", "id", "", "id|v/1|a,5"},
		{"tabs and CR", "id\tv\r1\ta\r2\tb\r", "id", "", clean},
		{"mixed endings", "id|v\r\n1|a\r2|b\n", "", "", clean},
		{"case and padding", " ID , v\n1,a\n", "id", "", "ID|v/1|a"},
		{"padding before quotes", "\"v\", \"id\"\n1,a\n", "id", "", "v|id/1|a"},
		{"title", "Ledger; by id\n\nid,v\n1,a\n2,b\n", "id", "", clean},
		{"title and no names", "Ledger\nid,v\n1,a\n2,b\n", "", "", clean},
		{"padded title and no names", "Ledger,\nid,v\n1,a\n2,b\n", "", "", clean},
		{"title with an open quote", "\"Ledger\nid,v\n1,\"a\"\n2,b\n", "id", "", clean},
		{"title that is the key", "ID\n\nid;v\n1;a\n2;b\n", "id", "", clean},
		{"padded title that is the key", "id,\n,\nid,v\n1,a\n2,b\n", "id", "", clean},
		{"notes that name the key", "By,id\nOn,Monday\nid,v,w\n1,a,b\n", "id", "", "id|v|w/1|a|b"},
		{"row that holds the key", "id,v,\n1,a,x\nid,b,y\n", "id", "", "id|v|/1|a|x/id|b|y"},
		{"sep line", "sep=:\nid:v\n1:a\n2:b\n", "", "", clean},
		{"blank rows", "\n;\nid;v\n\n1;a\n;\n \n\"\";\"\"\n;;;\n2;b\n\n", "", "", clean},
		{"separator ends every line", "id,v,\n1,a,\n2,b,\n", "id", "", clean},
		{"separator ends every row", "id,v\n1,a,\n2,b,\n", "", "", clean},
		{"separator ends the header", "id,v,,\n1,a\n2,b\n", "id", "", clean},
		{"separator ends one row", "id,v\n1,a\n2,b,\n", "id", "", clean + "|"},
		{"inch marks", "id,v\n#1,3\" pipe\\\n", "id", "", "id|v/#1|3\" pipe\\"},
		{"text after a quote", "id,v\n1,\"a\"b\n2,\"c,d\" \n", "id", "", "id|v/1|\"a\"b/2|c,d "},
		{"missing name", "Title\n\nid,v\n1,a\n2,b\n", "key", "", clean},
		{"one name missing", "Title, March\nid,v\n1,a\n2,b\n", "id key", "", clean},
		{"one column", "id\n1\n2\n", "", "", "id/1/2"},
		{"short rows", "a,b,c\n1,2\n", "", "", "a|b|c/1|2"},
		{"skipped rows", "a,b\nc\nid,v\n1,a\n2,b\n", "", "skip-rows=2", clean},
		{"long delimiter", "id¦v\n1¦¢\n", "", "delimiter=¦", "id|v/1|¢"},
		{"no quote", "id\tv\n\"1\ta\n", "", "delimiter=tab quote=none", "id|v/\"1|a"},
		{"stated dialect", " id,v,\n\n,,\n'a,''b',c\\,d,\n", "", "detect=false quote=' escape=\\", " id|v|/||/a,'b|c,d|"},
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts() {
		if got, err := read(t, c.input, c.expect, c.options); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []layout{
		{"empty", "", "id", "", "empty"},
		{"only blank rows", "\n,,\n", "", "", "empty"},
		{"all skipped", "a,b\n", "", "skip-rows=5", "empty"},
		{"open quote", "T\nid,v\n1,a\n2,\"b\n3,c\n", "id", "", "record 3, line 4, field 2: a quote is never closed"},
		{"swallowed rows", "id,v\n1,\"a\n2,\"b\"\n", "id", "", "starting on line 2, line 3"},
		{"title or single column", "Ledger\nid,v\nx,a\n", "", "", "--skip-rows"},
		{"padded title above data", "Ledger,\n1,a\n2,b\n", "", "", "--skip-rows"},
		{"two separators", "a,b;c\n1,2;3\n", "", "", "--delimiter"},
		{"UTF-16", "i\x00d\x00,\x00v\x00\n\x00", "id", "", "utf-16le"},
		{"workbook", "PK\x03\x04\x14\x00\x06", "id", "", "xlsx"},
		{"too wide", "id" + strings.Repeat(",c", 100_000) + "\n", "id", "", "refused"},
		{"too wide a row", "id,v\n1" + strings.Repeat(",c", 100_000) + "\n", "id", "", "refused"},
		{"bad option", "a\n", "", "skip-rows=-1", "skip-rows"},
	} {
		if got, err := read(t, c.input, c.expect, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.40q, %v; want an error with %q", c.name, got, err, c.want)
		}
	}
}

// A blank line at the end changes nothing.
func FuzzOpen(f *testing.F) {
	for _, c := range layouts() {
		f.Add(c.input, c.expect)
	}
	f.Fuzz(func(t *testing.T, input, expect string) {
		want, wantErr := read(t, input+"\r\n", expect, "")
		got, err := read(t, input+"\r\n\r\n", expect, "")
		if err == nil && wantErr == nil && got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
