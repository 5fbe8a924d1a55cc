package main

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A workbook holds what is needed to make sense of any of its sheets, and is their sdk.Catalog.
// Nothing in it changes once it is open.
//
// excelize cannot read for us: its row iterator gives neither the type nor the format of a cell,
// and takes damaged XML for the end of the sheet.
type workbook struct {
	*archive
	settings
	sheets   []sheet
	date1904 bool
	// stale says that the writer left the formulas for a spreadsheet program to calculate.
	stale  bool
	styles []numberKind // by a cell's style number
	// Shared string i ends at stringEnds[i] in stringText.
	stringText []byte
	stringEnds []uint32
}

func openWorkbook(ctx context.Context, source *sdk.Source) (*workbook, error) {
	options, err := parseSettings(source.Options)
	if err != nil {
		return nil, err
	}
	a, err := openArchive(source.Location)
	if err != nil {
		return nil, err
	}
	w := &workbook{archive: a, settings: options}
	if err := w.load(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return w, nil
}

func (w *workbook) load(ctx context.Context) error {
	links, err := w.relationships("")
	if err != nil {
		return err
	}
	main := slices.IndexFunc(links, func(link relationship) bool { return link.Type == "officeDocument" })
	if main < 0 || strings.HasSuffix(links[main].Target, ".bin") {
		return errors.New("not an .xlsx workbook; save it in that format")
	}
	name := links[main].Target
	if links, err = w.relationships(name); err != nil {
		return err
	}
	for _, link := range links {
		switch link.Type {
		case "styles":
			err = w.loadStyles(link.Target)
		case "sharedStrings":
			err = w.loadStrings(ctx, link.Target)
		}
		if err != nil {
			return err
		}
	}
	return w.loadSheets(name, links)
}

func (w *workbook) loadSheets(name string, links []relationship) error {
	var book struct {
		XMLName    xml.Name `xml:"workbook"`
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(name, &book); err != nil {
		return err
	}
	w.date1904, w.stale = book.Properties.Date1904, book.Calculation.OnLoad
	byID := map[string]relationship{}
	for _, link := range links {
		byID[link.ID] = link
	}
	for _, s := range book.Sheets {
		s.Name = string(unescape([]byte(s.Name), 0))
		// Chart and macro sheets have no cells.
		if link := byID[s.Link]; link.Type == "worksheet" {
			hidden := s.State == "hidden" || s.State == "veryHidden"
			w.sheets = append(w.sheets, sheet{name: s.Name, part: link.Target, hidden: hidden})
		}
	}
	return nil
}

func (w *workbook) loadStrings(ctx context.Context, name string) (err error) {
	p, err := w.openPart(name, maxStringsBytes)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	for ctx.Err() == nil {
		if err := p.next(); err != nil {
			return err
		}
		if p.ends("sst") {
			return p.finish()
		}
		if p.starts("si") {
			if w.stringText, err = p.appendRichText(w.stringText, "si"); err != nil {
				return err
			}
			w.stringEnds = append(w.stringEnds, uint32(len(w.stringText)))
		}
	}
	return ctx.Err()
}

func (w *workbook) sharedString(i int) ([]byte, error) {
	if i >= len(w.stringEnds) {
		return nil, fmt.Errorf("the workbook is damaged: it has no shared string %d", i)
	}
	if i == 0 {
		return w.stringText[:w.stringEnds[0]], nil
	}
	return w.stringText[w.stringEnds[i-1]:w.stringEnds[i]], nil
}
