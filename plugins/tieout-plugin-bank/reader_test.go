package main

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
)

// read returns each row as its cells with bars between them.
func read(t testing.TB, text, encoding string) (rows []string, suspicions []sdk.Suspicion, err error) {
	r, err := open(t.Context(), &sdk.Source{Input: strings.NewReader(text), Options: map[string]string{"encoding": encoding}})
	if err != nil {
		return nil, nil, err
	}
	for err == nil {
		var b sdk.Batch
		err = r.Read(t.Context(), &b)
		for i := range b.Rows {
			cells := make([]string, b.Record(i).Len())
			for j := range cells {
				cells[j] = string(b.Record(i).Field(j))
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, r.(sdk.Suspecter).Suspicions(), errors.Join(err, r.Close())
}

func sample(t testing.TB, extension string) string {
	text, err := os.ReadFile("testdata/april." + extension)
	plugintest.Must(t, err)
	return string(text)
}

func TestColumnsHoweverTheFileIsSaved(t *testing.T) {
	for extension, want := range map[string][]string{
		"ofx": {
			"0042|EUR|2025-04-02|2025-04-03|310.5|INV-7|B1|Nuts & Bolts|Nuts & Bolts R&notes <info@shop.example>",
			"0042|EUR|2025-04-09||-0.50||B2||<Fee>",
		},
		"sta": {
			"0042|EUR|2025-04-02|2025-04-03|310.5|INV-7|B1|Nuts & Bolts|Credit paid at 10:20:05 Nuts & Bolts",
			"0042|EUR|2024-12-31|2025-02-28|-0.50||B2||Fee for February",
		},
		"camt": {
			"0042|EUR|2025-04-02|2025-04-03|310.5|INV-7|B1|Nuts & Bolts|Thanks INV-7",
			"0042|EUR|2025-04-09||-0.50||||F1 Fees",
		},
	} {
		text := sample(t, extension)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		plugintest.Must(t, err)
		for _, saved := range []string{text, "\ufeff" + text, utf16, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
			if got, suspicions, err := read(t, saved, ""); err != nil || suspicions != nil || !slices.Equal(got, want) {
				t.Errorf("%.30q gives %q, %v, %v", saved, got, suspicions, err)
			}
		}
	}
}

func TestNoCutGoesUnnoticed(t *testing.T) {
	for _, extension := range []string{"ofx", "sta", "camt"} {
		text := sample(t, extension)
		for end := range len(text) {
			if rows, suspicions, err := read(t, text[:end], ""); err == nil && suspicions == nil && len(rows) != 2 {
				t.Fatalf("%s cut to %d bytes reads as %q", extension, end, rows)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	long := strings.Repeat("x", maxFieldBytes+1)
	for _, c := range []struct{ extension, old, new, want string }{
		{"sta", "EUR300,\n", "EUR300,01\n", "line 16: the entries lead from the opening balance 300.5 to 300.00, but the closing balance is 300.01"},
		{"sta", ":60M:C250402EUR300,5", ":60M:C250402EUR1,", "line 12: the page opens with the balance 1"},
		{"sta", "2504030402", "2504310402", `line 5: "250431" is not a date`},
		{"sta", "Fee for", "Geb\xfchr", `line 13, column "text": the text is in another encoding`},
		{"sta", "Fee for", long, "line 14: refused"},
		{"ofx", "+310,5", "1,310.5", `line 10: TRNAMT: "1,310.5" is not an amount`},
		{"ofx", "+310,5", "1e9", "is not an amount"},
		{"ofx", "<DTPOSTED>20250409", "", "line 12: DTPOSTED"},
		{"ofx", "<STMTRS>", "<INVSTMTRS>", "outside any statement"},
		{"ofx", "R&notes", long, "refused"},
		{"camt", ">300<", ">299<", "the closing balance is 299"},
		{"camt", "<CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK", "<Sts>BOOK", "line 11: CdtDbtInd"},
		{"camt", "Fees", strings.Repeat("<a>", maxDepth), "refused"},
		{"camt", "</Ustrd>", "</Strd>", "line 9: the XML is malformed"},
	} {
		_, _, err := read(t, strings.Replace(sample(t, c.extension), c.old, c.new, 1), "")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %.20q: got %v, want %s", c.extension, c.new, err, c.want)
		}
	}
}

func TestTheOptionOutranksTheDeclaredEncoding(t *testing.T) {
	text := strings.NewReplacer("CHARSET:NONE", "CHARSET:1252", "Nuts", "N\x9ats").Replace(sample(t, "ofx"))
	for option, want := range map[string]string{"": "Nšts", "cp850": "NÜts"} {
		if rows, _, err := read(t, text, option); err != nil || !strings.Contains(rows[0], want) {
			t.Errorf("encoding %q gives %q, %v", option, rows, err)
		}
	}
}

func fuzz(f *testing.F, extension string) {
	f.Add(sample(f, extension))
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, _ := read(t, text, "")
		for _, row := range rows {
			if strings.Count(row, "|") < len(columns())-1 {
				t.Fatalf("the row %q is short", row)
			}
		}
	})
}

func FuzzOFX(f *testing.F)   { fuzz(f, "ofx") }
func FuzzMT940(f *testing.F) { fuzz(f, "sta") }
func FuzzCAMT(f *testing.F)  { fuzz(f, "camt") }
