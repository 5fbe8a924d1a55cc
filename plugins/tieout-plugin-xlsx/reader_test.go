package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func sample(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	plugintest.Must(t, err)
	return content
}

func with(option, value string) sdk.Source {
	return sdk.Source{Header: true, Options: map[string]string{option: value}}
}

func TestWorkbooksOfOtherWriters(t *testing.T) {
	want, err := csv.NewReader(bytes.NewReader(sample(t, "types.csv"))).ReadAll()
	plugintest.Must(t, err)
	header, report, plain := sdk.Source{Header: true}, sample(t, "report.xlsx"), sample(t, "shared-strings.xlsx")
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), []sdktest.FormatCase{
		{Name: "shared strings", Source: header, Input: plain, Columns: want[0], Want: want[1:]},
		{Name: "no header", Input: plain, Want: want},
		{Name: "1904", Source: header, Input: sample(t, "inline-1904.xlsx"), Columns: want[0], Want: want[1:]},
		{Name: "sheet by name", Source: with("sheet", "ledger"), Input: report, Columns: want[0], Want: want[1:]},
		{Name: "sheet by columns", Source: sdk.Source{Header: true, Expect: []string{"id"}}, Input: report, Columns: want[0], Want: want[1:]},
		{Name: "skip-rows", Source: with("skip-rows", "3"), Input: report, Columns: want[0], Want: want[1:]},
		{Name: "which sheet", Source: header, Input: report, WantErr: `those with data are: "Sheet", "Ledger"`},
		{Name: "no such sheet", Source: with("sheet", "x"), Input: report, WantErr: `there is no sheet "x"`},
		{Name: "cut short", Source: header, Input: plain[:len(plain)/2], WantErr: "may be cut short"},
	}...))
}

// zipped returns a workbook of one sheet. Style 1 is a date, and 2 a duration.
func zipped(t *testing.T, rows string, edit func(*zip.FileHeader), replaced map[string]string) []byte {
	parts := map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="officeDocument" Target="book.xml"/></Relationships>`,
		"_rels/book.xml.rels": `<Relationships><Relationship Id="1" Type="worksheet" Target="sheet.xml"/>` +
			`<Relationship Type="styles" Target="styles.xml"/></Relationships>`,
		"book.xml":   `<workbook><sheets><sheet name="S" id="1"/></sheets></workbook>`,
		"styles.xml": `<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
		"sheet.xml":  `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	}
	maps.Copy(parts, replaced)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		header := &zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: uint64(len(content))}
		create := archive.CreateHeader
		if edit != nil && name == "sheet.xml" {
			edit(header)
			create = archive.CreateRaw
		}
		part, err := create(header)
		plugintest.Must(t, err)
		_, err = part.Write([]byte(content))
		plugintest.Must(t, err)
	}
	plugintest.Must(t, archive.Close())
	return file.Bytes()
}

func readBytes(t *testing.T, content []byte) ([][]string, error) {
	path := filepath.Join(t.TempDir(), "input.xlsx")
	plugintest.Must(t, os.WriteFile(path, content, 0o600))
	return plugintest.Read(t.Context(), inputFormat(), path, nil)
}

const headerRow = `<row><c t="str"><v>value</v></c></row>`

func TestCells(t *testing.T) {
	for cell, want := range map[string]string{
		`<c><v>0.10000000000000001</v></c>`:                           "0.1",
		`<c><v>1.5E+3</v></c>`:                                        "1500",
		`<c><v>12345678901234567891</v></c>`:                          "12345678901234567891",
		`<c s="1"><v>59</v></c>`:                                      "1900-02-28",
		`<c s="1"><v>61</v></c>`:                                      "1900-03-01",
		`<c s="1"><v>45000.75</v></c>`:                                "2023-03-15 18:00:00",
		`<c s="1"><v>20240131</v></c>`:                                "20240131",
		`<c s="2"><v>1.5</v></c>`:                                     "36:00:00",
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`:                       "#DIV/0!",
		`<c t="str"><v>a_x000D__x005F_x000D_</v></c>`:                 "a\r_x000D_",
		`<x:c t="str"><x:v>_xD83D__xDE00_</x:v></x:c>`:                "😀",
		`<c t="inlineStr"><is><t>東</t><rPh><t>ヒガシ</t></rPh></is></c>`: "東",
	} {
		got, err := readBytes(t, zipped(t, headerRow+"<row>"+cell+"</row>", nil, nil))
		if err != nil || !reflect.DeepEqual(got, [][]string{{"value"}, {want}}) {
			t.Errorf("%s gave %q, %v; want %q", cell, got, err, want)
		}
	}
}

func TestFaultsAndLimits(t *testing.T) {
	const number = `<row><c><v>1</v></c></row>`
	rows := func(rows string) []byte { return zipped(t, headerRow+rows, nil, nil) }
	declaring := func(size uint64) []byte {
		return zipped(t, headerRow, func(h *zip.FileHeader) { h.UncompressedSize64 = size }, nil)
	}
	for _, c := range []struct {
		want    string
		refused bool
		content []byte
	}{
		{"cell A2 has a formula that was never calculated", false, rows(`<row><c><f>1+1</f><v/></c></row>`)},
		{"no shared string 7", false, rows(`<row><c t="s"><v>7</v></c></row>`)},
		{"row 1 is out of order", false, rows(`<row r="1"/>`)},
		{"cell C302 lies outside the table", false, rows(strings.Repeat(number, 300) + `<row><c r="C302"><v>1</v></c></row>`)},
		{"unexpected EOF", false, zipped(t, "", nil, map[string]string{"sheet.xml": "<worksheet><sheetData>" + headerRow + number})},
		{"checksum", false, zipped(t, headerRow+number, func(h *zip.FileHeader) { h.CRC32 = 1 }, nil)},
		{"expands more than the limit", true, declaring(1 << 30)},
		{"unzips to more than the limit", true, declaring(1 << 40)},
		{"nested deeper than the limit", true, zipped(t, "", nil, map[string]string{"styles.xml": strings.Repeat("<a>", 2*maxDepth)})},
		{"longer than the limit", true, rows(`<row><c t="str"><v>` + strings.Repeat("a", maxTextBytes+1<<20) + `</v></c></row>`)},
	} {
		_, err := readBytes(t, c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, sdk.ErrRefused) != c.refused {
			t.Errorf("got %v, want %q with refusal %v", err, c.want, c.refused)
		}
	}
}

func TestDamageNeverChangesTheRows(t *testing.T) {
	content := sample(t, "shared-strings.xlsx")
	whole, err := readBytes(t, content)
	plugintest.Must(t, err)
	for at := 0; at < len(content); at += 17 {
		changed := slices.Clone(content)
		changed[at] ^= 1 << (at % 8)
		if rows, err := readBytes(t, changed); err == nil && !reflect.DeepEqual(rows, whole) {
			t.Errorf("changing byte %d gave %q", at, rows)
		}
	}
}
