package main

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

const (
	mainNamespace     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageNamespace  = "http://schemas.openxmlformats.org/package/2006/"
	relationNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	contentTypePrefix = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	sheetStart = xml.Header + `<worksheet xmlns="` + mainNamespace + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetData>`
	sheetEnd = `</sheetData></worksheet>`
)

// A writer streams a workbook, one sheet after another. excelize would hold the whole file in memory.
type writer struct {
	zip    *zip.Writer
	out    *bufio.Writer
	sheets []string
	// The rows and bytes of the current sheet.
	row, size int64
	buffer    []byte
}

func newWriter(file io.Writer) *writer {
	w := &writer{zip: zip.NewWriter(file), out: bufio.NewWriterSize(nil, 64<<10)}
	w.zip.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.DefaultCompression) })
	return w
}

func (w *writer) startPart(name, content string) error {
	if err := w.out.Flush(); err != nil {
		return err
	}
	part, err := w.zip.Create(name)
	if err != nil {
		return err
	}
	w.out.Reset(part)
	_, err = w.out.WriteString(content)
	return err
}

func (w *writer) startSheet(name string) error {
	w.sheets, w.row, w.size = append(w.sheets, name), 0, 0
	return w.startPart(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.sheets)), sheetStart)
}

func (w *writer) endSheet() error {
	_, err := w.out.WriteString(sheetEnd)
	return err
}

// addRow writes a row of cells, which are left out if they have neither text nor a number.
func (w *writer) addRow(cells []outputCell) error {
	w.row++
	row := append(strconv.AppendInt(append(w.buffer[:0], `<row r="`...), w.row, 10), `">`...)
	for column, c := range cells {
		if !c.isNumber && len(c.text) == 0 {
			continue
		}
		row = appendCellName(append(row, `<c r="`...), column, w.row)
		if c.isNumber {
			row = strconv.AppendInt(append(row, `" s="`...), int64(c.style), 10)
			row = append(canonical.Float(append(row, `"><v>`...), c.number, 64), `</v></c>`...)
		} else {
			row = appendEscaped(append(row, `" t="inlineStr"><is><t xml:space="preserve">`...), c.text)
			row = append(row, `</t></is></c>`...)
		}
	}
	w.buffer = append(row, `</row>`...)
	w.size += int64(len(w.buffer))
	_, err := w.out.Write(w.buffer)
	return err
}

// appendEscaped appends text that has no unwritable character, as an element or attribute holds it.
func appendEscaped(dst, text []byte) []byte {
	for at, b := range text {
		switch b {
		case '&', '<', '>', '"', '\r':
			dst = append(strconv.AppendUint(append(dst, "&#"...), uint64(b), 10), ';')
		case '_':
			if dst = append(dst, b); isEscape(text[at:]) {
				dst = append(dst, "x005F_"...)
			}
		default:
			dst = append(dst, b)
		}
	}
	return dst
}

func isEscape(text []byte) bool {
	_, ok := escapedUnit(text)
	return ok
}

// close writes the parts that describe the sheets.
func (w *writer) close() error {
	const override, link = `<Override PartName="/xl/%s.xml" ContentType="` + contentTypePrefix + `%s+xml"/>`,
		`<Relationship Id="rId%d" Type="` + relationNamespace + `/%s" Target="%s.xml"/>`
	types := fmt.Appendf(nil, override+override, "workbook", "sheet.main", "styles", "styles")
	links := fmt.Appendf(nil, link, len(w.sheets)+1, "styles", "styles")
	var sheets []byte
	for i, name := range w.sheets {
		path := fmt.Sprintf("worksheets/sheet%d", i+1)
		types = fmt.Appendf(types, override, path, "worksheet")
		links = fmt.Appendf(links, link, i+1, "worksheet", path)
		sheets = fmt.Appendf(sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, appendEscaped(nil, []byte(name)), i+1)
	}
	const relationships = `<Relationships xmlns="` + packageNamespace + `relationships">%s</Relationships>`
	for _, part := range [][2]string{
		{"xl/workbook.xml", fmt.Sprintf(`<workbook xmlns="%s" xmlns:r="%s"><bookViews><workbookView/></bookViews><sheets>%s</sheets></workbook>`,
			mainNamespace, relationNamespace, sheets)},
		{"xl/styles.xml", styleSheet()},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(relationships, links)},
		{"_rels/.rels", fmt.Sprintf(relationships, fmt.Sprintf(link, 1, "officeDocument", "xl/workbook"))},
		{"[Content_Types].xml", fmt.Sprintf(`<Types xmlns="%scontent-types"><Default Extension="xml" ContentType="application/xml"/>`+
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>%s</Types>`, packageNamespace, types)},
	} {
		if err := w.startPart(part[0], xml.Header+part[1]); err != nil {
			return err
		}
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	return w.zip.Close()
}

// placesStyle shows a number with so many places and no exponent. Style 0 is Excel's General.
func placesStyle(places int) int { return 1 + min(places, excelPlaces) }

func styleSheet() string {
	const firstCustomFormat, style = 164, `<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`
	formats, styles := []byte{}, fmt.Appendf(nil, style, 0)
	for places := range excelPlaces + 1 {
		code := strings.TrimSuffix("0."+strings.Repeat("0", places), ".")
		formats = fmt.Appendf(formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+places, code)
		styles = fmt.Appendf(styles, style, firstCustomFormat+places)
	}
	return fmt.Sprintf(`<styleSheet xmlns="%s"><numFmts count="%d">%s</numFmts>`+
		`<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>`+
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="%d">%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
		mainNamespace, excelPlaces+1, formats, excelPlaces+2, styles)
}
