package main

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

const (
	sheetNamespace    = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	relationships     = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	relationshipTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	contentType       = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// writeWorkbook stores sales as Excel does: text in shared strings, and dates as styled numbers.
func (d data) writeWorkbook(to io.Writer, p plan, side int) error {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	sheet, err := archive.Create("xl/worksheets/sheet1.xml")
	if err != nil {
		return err
	}
	shared, err := d.writeSheet(sheet, p, side)
	if err != nil {
		return err
	}
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/>` +
			list(`<Override PartName="/xl/$.xml" ContentType="`+contentType+`$+xml"/>`, []string{"styles", "sharedStrings"}, "") + `</Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="book" Type="` + relationshipTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/_rels/workbook.xml.rels", relationships + `<Relationship Id="sales" Type="` + relationshipTypes + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			list(`<Relationship Id="$" Type="`+relationshipTypes+`/$" Target="$.xml"/>`, []string{"styles", "sharedStrings"}, "") + `</Relationships>`},
		{"xl/workbook.xml", `<workbook ` + sheetNamespace + ` xmlns:r="` + relationshipTypes + `"><sheets><sheet name="Sales" sheetId="1" r:id="sales"/></sheets></workbook>`},
		{"xl/styles.xml", `<styleSheet ` + sheetNamespace + `><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14" applyNumberFormat="1"/></cellXfs></styleSheet>`},
		{"xl/sharedStrings.xml", `<sst ` + sheetNamespace + `>` + list("<si><t>$</t></si>", shared, "") + `</sst>`},
	} {
		w, err := archive.Create(part[0])
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, xml.Header+part[1]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeSheet returns the shared strings that its cells refer to.
func (d data) writeSheet(to io.Writer, p plan, side int) (shared []string, err error) {
	w := bufio.NewWriterSize(to, 1<<20) // it keeps any error for Flush
	columns, indexes, rows := d.columns(), map[string]int{}, 0
	writeRow := func(cells []string) {
		rows++
		_, _ = fmt.Fprintf(w, `<row r="%d">`, rows)
		for i, cell := range cells {
			kind := ""
			switch name := columns[i]; {
			case rows == 1 || name == groupColumn || name == "channel":
				if _, known := indexes[cell]; !known {
					indexes[cell], shared = len(shared), append(shared, cell)
				}
				kind, cell = ` t="s"`, strconv.Itoa(indexes[cell])
			case name == "day":
				const unixEpoch = 25569 // as Excel counts days
				day, _ := time.Parse(time.DateOnly, cell)
				kind, cell = ` s="1"`, strconv.FormatInt(unixEpoch+day.Unix()/86400, 10)
			}
			_, _ = fmt.Fprintf(w, `<c r="%c%d"%s><v>%s</v></c>`, 'A'+i, rows, kind, cell)
		}
		_, _ = fmt.Fprint(w, "</row>")
	}
	_, _ = fmt.Fprintf(w, `%s<worksheet %s><dimension ref="A1:%c%d"/><sheetData>`, xml.Header, sheetNamespace, 'A'+len(columns)-1, len(p.order[side])+1)
	writeRow(columns)
	for row, e := range p.rows(side) {
		writeRow(strings.Split(string(d.appendRow(nil, row, e)), ","))
	}
	_, _ = fmt.Fprint(w, "</sheetData></worksheet>")
	return shared, w.Flush()
}
