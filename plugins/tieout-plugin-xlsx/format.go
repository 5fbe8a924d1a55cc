package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:       "xlsx",
		Help:       "sheet of an Excel workbook",
		Extensions: []string{".xlsx", ".xlsm"},
		Access:     sdk.File,
		Options: []sdk.Option{
			{Name: "sheet", Help: "name of the sheet to read"},
			{Name: "skip-rows", Help: "number of rows above the header, if it is not to be found by its names"},
			{Name: "digits", Help: "significant digits to round numbers to; Excel shows 15"},
			{Name: "merged", Help: "fill repeats the value of a merged cell in each of its rows"},
			canonical.NullOption(),
		},
		Open:        open,
		OpenCatalog: openCatalog,
	}
}

// settings are the options that apply to any sheet.
type settings struct {
	skipRows   int64
	findHeader bool
	digits     int // 0 leaves numbers as they are stored
	fillMerges bool
	null       string
}

func parseSettings(options map[string]string) (settings, error) {
	const doubleDigits = 17
	s := settings{findHeader: options["skip-rows"] == "", fillMerges: options["merged"] == "fill", null: options["null"]}
	skipRows, err := strconv.ParseUint(cmp.Or(options["skip-rows"], "0"), 10, 31)
	if err != nil {
		return s, fmt.Errorf("option skip-rows must be a number of rows, not %q", options["skip-rows"])
	}
	s.skipRows = int64(skipRows)
	if digits := options["digits"]; digits != "" {
		if s.digits, err = strconv.Atoi(digits); err != nil || s.digits < 1 || s.digits > doubleDigits {
			return s, fmt.Errorf("option digits must be a number from 1 to %d, not %q", doubleDigits, digits)
		}
	}
	if options["merged"] != "" && !s.fillMerges {
		return s, fmt.Errorf("option merged must be fill, not %q", options["merged"])
	}
	return s, nil
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	book, err := openWorkbook(ctx, source)
	if err != nil {
		return nil, err
	}
	var chosen sheet
	var ofSeveral bool
	if name := source.Options["sheet"]; name != "" {
		chosen, err = book.namedSheet(name)
	} else {
		chosen, ofSeveral, err = book.onlySheet(ctx, source.Expect)
	}
	var r *reader
	if err == nil {
		r, err = book.newReader(ctx, chosen, source)
	}
	if err != nil {
		return nil, errors.Join(err, book.Close())
	}
	if r.ownsBook = true; ofSeveral {
		r.warn("read sheet %q, the only one with the columns %s", chosen.name, selection.List(source.Expect))
	}
	return r, nil
}

func openCatalog(ctx context.Context, source *sdk.Source) (sdk.Catalog, error) {
	if source.Options["sheet"] != "" {
		return nil, errors.New("option sheet does not apply when all sheets are compared")
	}
	book, err := openWorkbook(ctx, source)
	if err != nil {
		return nil, err
	}
	return book, nil
}
