package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// sheetXML lays out rows that are separated by semicolons, and their cells by commas.
func sheetXML(rows string, merged ...string) string {
	sheet := []byte("<worksheet><sheetData>")
	for row := range strings.SplitSeq(rows, ";") {
		sheet = append(sheet, "<row>"...)
		for value := range strings.SplitSeq(row, ",") {
			stored := "str"
			if _, err := strconv.ParseFloat(value, 64); err == nil || value == "" {
				stored = "n"
			}
			sheet = fmt.Appendf(sheet, `<c t="%s"><v>%s</v></c>`, stored, value)
		}
		sheet = append(sheet, "</row>"...)
	}
	sheet = append(sheet, "</sheetData><mergeCells>"...)
	for _, reference := range merged {
		sheet = fmt.Appendf(sheet, `<mergeCell ref="%s"/>`, reference)
	}
	return string(sheet) + "</mergeCells></worksheet>"
}

func saved(t *testing.T, parts map[string]string) string {
	path := filepath.Join(t.TempDir(), "input.xlsx")
	plugintest.Must(t, os.WriteFile(path, zipped(t, "", nil, parts), 0o600))
	return path
}

// readParts returns the rows as sheetXML takes them, the suspicions with their fixes, and the warnings.
func readParts(t *testing.T, parts map[string]string, source sdk.Source) (rows, suspicions, warnings string) {
	source.Location, source.Header = saved(t, parts), true
	r, err := open(t.Context(), &source)
	plugintest.Must(t, err)
	var batch sdk.Batch
	if err := r.Read(t.Context(), &batch); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	rows = strings.Join(r.Columns(), ",")
	for i := range batch.Rows {
		var cells []string
		for record := batch.Record(i); len(cells) < record.Len(); {
			cells = append(cells, string(record.Field(len(cells))))
		}
		rows += ";" + strings.Join(cells, ",")
	}
	for _, s := range r.(sdk.Suspecter).Suspicions() {
		suspicions += s.Kind
		for _, fix := range s.Fix {
			suspicions += " " + fix.Name + "=" + fix.Value
		}
	}
	warnings = strings.Join(r.(sdk.Warner).Warnings(), "\n")
	plugintest.Must(t, r.Close())
	return rows, suspicions, warnings
}

func TestHeaderPosition(t *testing.T) {
	const table, pair, words = "id,item,amount;1,bolt,100;2,nut,250", "id,amount;1,100;2,250", "a,b,c,d;e,f,g,h;i,j,k,l"
	for name, c := range map[string]struct{ above, table, key, suspicion string }{
		"clean":                         {table: table},
		"clean text":                    {table: words},
		"text in the first row":         {table: "id,amount;a,n/a;b,2;c,3"},
		"names with colons":             {table: "Name:,Amount:;a,n/a;b,2"},
		"unnamed index":                 {table: ",b,c;d,e,f;g,h,i"},
		"unnamed index of two":          {table: ",b;c,d;e,f"},
		"one column with remarks":       {table: "id,;1,;2,check;3,;4,check;5,;6,"},
		"years as names":                {table: "region,2023,2024;north,1,2;south,3,4"},
		"titles":                        {above: "Stock;March;", table: table},
		"titles above text":             {above: "Stock;;March;", table: words},
		"title above two columns":       {above: "Stock;", table: pair},
		"labelled lines":                {above: "Stock;Report date:,45000;By:,Finance;", table: table},
		"labelled line of equal width":  {above: "Report date:,45000;", table: pair},
		"labelled line with the key":    {above: "id,7;", table: table, key: "id"},
		"metadata":                      {above: "Account,4000;Period,March;", table: table, suspicion: "header_position skip-rows=2"},
		"wide metadata":                 {above: "EXTF,700,21,Batch,9;", table: table, suspicion: "header_position skip-rows=1"},
		"group labels":                  {above: "Article,,Money;", table: table, suspicion: "header_position skip-rows=1"},
		"group labels, by key":          {above: "Article,,Money;", table: table, key: "id"},
		"group labels above text":       {above: "x,,y,;", table: words, suspicion: "header_position skip-rows=1"},
		"key among group labels":        {table: "id,Q1,;no,qty,amount;1,2,3", key: "id", suspicion: "header_position skip-rows=1"},
		"metadata as wide as the table": {table: "Account,4000;" + pair, suspicion: "header_position skip-rows=1"},
	} {
		rows, suspicions, _ := readParts(t, map[string]string{"sheet.xml": sheetXML(c.above + c.table)}, sdk.Source{Expect: strings.Fields(c.key)})
		if rows != c.table || suspicions != c.suspicion {
			t.Errorf("%s: got %s with suspicion %q, want %s with %q", name, rows, suspicions, c.table, c.suspicion)
		}
	}
}

func TestMergedCells(t *testing.T) {
	const table = "id,region,amount;1,north,100;2,,250;3,,50"
	for name, c := range map[string]struct{ sheet, option, rows, suspicion string }{
		"down":          {sheetXML(table, "B2:B3"), "", table, "merged_cells merged=fill"},
		"filled":        {sheetXML(table, "B2:B3"), "fill", "id,region,amount;1,north,100;2,north,250;3,,50", ""},
		"across":        {sheetXML(table, "A3:B3"), "fill", table, "merged_cells"},
		"title":         {sheetXML("Stock;;"+table, "A1:C2"), "", table, ""},
		"into a spacer": {sheetXML("id,,amount;1,,100", "A1:B1", "A2:B2"), "", "id,,amount;1,,100", ""},
	} {
		rows, suspicions, _ := readParts(t, map[string]string{"sheet.xml": c.sheet}, with("merged", c.option))
		if rows != c.rows || suspicions != c.suspicion {
			t.Errorf("%s: got %s with suspicion %q, want %s with %q", name, rows, suspicions, c.rows, c.suspicion)
		}
	}
}

func TestDeclaredTables(t *testing.T) {
	const link = `<Relationship Type="table" Target="table%d.xml"/>`
	parts := map[string]string{
		"sheet.xml":            sheetXML("id,amount;1,100;2,250;Total,350"),
		"_rels/sheet.xml.rels": fmt.Sprintf("<Relationships>"+link+"</Relationships>", 1),
		"table1.xml":           `<table ref="A1:B4" totalsRowCount="1"/>`,
		"table2.xml":           `<table ref="D1:E2"/>`,
	}
	rows, suspicions, warnings := readParts(t, parts, sdk.Source{})
	if rows != "id,amount;1,100;2,250" || suspicions != "" || !strings.Contains(warnings, "left out row 4") {
		t.Errorf("got %s, %q and %q", rows, suspicions, warnings)
	}
	parts["_rels/sheet.xml.rels"] = fmt.Sprintf("<Relationships>"+link+link+"</Relationships>", 1, 2)
	if _, suspicions, _ = readParts(t, parts, sdk.Source{}); suspicions != "several_tables" {
		t.Errorf("two tables gave %q", suspicions)
	}
}

func TestRowNumbersThatAreNotTheSheets(t *testing.T) {
	for sheet, want := range map[string]string{
		"id;1;2;;": "",
		"id;1;;2":  `row numbers in results do not count titles or blank rows: row 3 there is row 4 of sheet "S"`,
	} {
		if _, _, warnings := readParts(t, map[string]string{"sheet.xml": sheetXML(sheet)}, sdk.Source{}); warnings != want {
			t.Errorf("%s gave %q, want %q", sheet, warnings, want)
		}
	}
}

func TestDigits(t *testing.T) {
	parts := map[string]string{"sheet.xml": sheetXML("x;0.30000000000000004;-1234.5599999999997;5.0000000000001")}
	if rows, _, _ := readParts(t, parts, with("digits", "15")); rows != "x;0.3;-1234.56;5.0000000000001" {
		t.Errorf("got %s", rows)
	}
}

func TestCatalogHasTheVisibleSheets(t *testing.T) {
	const links = `<Relationship Id="1" Type="worksheet" Target="1.xml"/><Relationship Id="2" Type="worksheet" Target="2.xml"/>`
	path := saved(t, map[string]string{
		"book.xml":            `<workbook><sheets><sheet name="A" id="1"/><sheet name="H" id="1" state="hidden"/><sheet name="B" id="2"/></sheets></workbook>`,
		"_rels/book.xml.rels": "<Relationships>" + links + "</Relationships>",
		"1.xml":               sheetXML("id;1"),
		"2.xml":               sheetXML("Prices;id,price;2,9.5"),
	})
	header := sdk.Source{Header: true}
	plugintest.Must(t, sdktest.TestCatalog(t.Context(), inputFormat(), sdk.Source{Location: path},
		sdktest.FormatCase{Name: "A", Source: header, Columns: []string{"id"}, Want: [][]string{{"1"}}},
		sdktest.FormatCase{Name: "B", Source: header, Columns: []string{"id", "price"}, Want: [][]string{{"2", "9.5"}}}))
}
