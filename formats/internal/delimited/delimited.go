// Package delimited reads CSV and its relatives as people and spreadsheets save them.
package delimited

import (
	"bytes"
	"context"
	"strings"

	"github.com/tieout/tieout/formats/internal/option"
	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// Format returns the delimited format.
func Format() sdk.Format {
	return sdk.Format{
		Name:       "delimited",
		Help:       "CSV, TSV and the like as people save them; finds the header and the separator",
		Extensions: []string{".csv", ".tsv", ".txt", ".tab", ".psv", ".dat"},
		Text:       true,
		Options: []sdk.Option{
			{Name: "delimiter", Help: "the separator, or tab; found from the header if not given"},
			{Name: "skip-rows", Help: "lines to pass over before looking for the header"},
			{Name: "quote", Help: "the character that encloses a field, or none", Default: `"`},
			{Name: "escape", Help: "a character that makes the next one plain text"},
			{Name: "keep-null", Help: `false reads an escaped N, the null of a dump, as N`, Default: "true"},
			{Name: "detect", Help: "false takes the first line as the header and guesses nothing", Default: "true"},
		},
		Open: open,
	}
}

// settings are the parsed options. The dialect's separator is empty until it is known.
type settings struct {
	dialect  scan.Dialect
	skipRows int
	// skipStated means that the user has said where the header is.
	skipStated, detect bool
}

func parseSettings(values map[string]string) (settings, error) {
	options := option.Parser{Values: values}
	s := settings{skipRows: options.Count("skip-rows"), detect: options.Bool("detect", true)}
	_, s.skipStated = values["skip-rows"]
	d := scan.Dialect{
		Syntax: scan.Lenient, Skip: scan.BlankRows, Ending: '\n',
		Separator: option.Separator(values["delimiter"]), Quote: options.Text("quote", `"`), Escape: values["escape"],
		Habits: s.detect, KeepsNull: options.Bool("keep-null", true),
	}
	if d.Quote == "none" {
		d.Quote = ""
	}
	if !s.detect {
		d.Skip = scan.EmptyLines
		if d.Separator == "" {
			d.Separator = ","
		}
	}
	if len(d.Quote) > 1 || strings.ContainsAny(d.Quote, "\r\n") {
		options.Reject("quote", "one ASCII character or none")
	}
	if d.Escape == d.Quote {
		d.Escape = "" // a doubled quote is one already
	}
	if len(d.Escape) > 1 || strings.ContainsAny(d.Escape, "\r\n") {
		options.Reject("escape", "one ASCII character")
	}
	if strings.ContainsAny(d.Separator, "\r\n"+d.Quote+d.Escape) {
		options.Reject("delimiter", "neither a line ending, the quote nor the escape")
	}
	s.dialect = d
	return s, options.Err
}

func open(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
	set, err := parseSettings(src.Options)
	if err != nil {
		return nil, err
	}
	s := &sample{settings: set, head: &scan.Head{Input: src.Input}, expect: src.Expect}
	if err := s.load(); err != nil {
		return nil, err
	}
	first := s.top
	if s.detect {
		if first, err = s.findStart(src.Header); err != nil {
			return nil, err
		}
	} else if err := s.head.CheckIsText(); err != nil {
		return nil, err
	}
	if !src.Header {
		width := 0
		if rows := s.shapes(s.dialect.Separator, first, 1); len(rows) > 0 {
			width = rows[0].width
		}
		return s.newReader(first, nil, width), nil
	}
	names, first, err := s.head.Header(&s.dialect, first)
	if err != nil {
		return nil, err
	}
	if s.detect {
		if err := s.checkEscapes(first, len(names)); err != nil {
			return nil, err
		}
		names = s.tidy(names, first)
	}
	return s.newReader(first, names, len(names)), nil
}

func (s *sample) newReader(first scan.Place, names []string, width int) *reader {
	end := bytes.IndexByte(s.head.Data[s.top.Offset:], '\n')
	crlf := end > 0 && s.head.Data[s.top.Offset+end-1] == '\r'
	return &reader{scan.NewReader(s.head, first, names, &s.dialect), &s.dialect, width, crlf, s.suspicions}
}
