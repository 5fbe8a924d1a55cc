// Package write holds the renderers that print one table as CSV or as separated text.
package write

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/tieout/tieout/formats/internal/option"
	"github.com/tieout/tieout/sdk"
)

// CSV returns the csv renderer.
func CSV() sdk.Renderer {
	return renderer("csv", "one table as CSV", csvStyle,
		sdk.Option{Name: "line-ending", Help: "lf or crlf", Default: "lf"},
		sdk.Option{Name: "quote-empty", Help: `write an empty cell as ""`, Default: "false"},
		sdk.Option{Name: "escape-formulas", Help: "put an apostrophe before text that a spreadsheet would run", Default: "false"})
}

// Text returns the text renderer.
func Text() sdk.Renderer {
	return renderer("text", "one table as separated text, with no quoting", textStyle,
		sdk.Option{Name: "delimiter", Help: "the byte between cells", Default: "tab"},
		sdk.Option{Name: "zero-terminated", Help: "end rows in NUL rather than LF", Default: "false"})
}

func csvStyle(options *option.Parser) style {
	s := style{
		separator: ',', quotes: true,
		quoteEmpty: options.Bool("quote-empty", false), escapeFormulas: options.Bool("escape-formulas", false),
	}
	switch options.Text("line-ending", "lf") {
	case "lf":
		s.ending = "\n"
	case "crlf":
		s.ending = "\r\n"
	default:
		options.Reject("line-ending", "lf or crlf")
	}
	return s
}

func textStyle(options *option.Parser) style {
	s := style{separator: options.Byte("delimiter", '\t'), ending: "\n"}
	if options.Bool("zero-terminated", false) {
		s.ending = "\x00"
	}
	return s
}

func renderer(name, help string, styleOf func(*option.Parser) style, own ...sdk.Option) sdk.Renderer {
	return sdk.Renderer{
		Name: name, Help: help,
		Options: append(own,
			sdk.Option{Name: "table", Help: "the table to print; the first summary if not given"},
			sdk.Option{Name: "header", Help: "start with the column names", Default: "true"},
			sdk.Option{Name: "workers", Help: "the most goroutines to use; one for each CPU if not given"}),
		Render: func(ctx context.Context, w io.Writer, out *sdk.Output) error {
			options := &option.Parser{Values: out.Options}
			p := printer{w: w, style: styleOf(options), header: options.Bool("header", true), workers: options.Count("workers")}
			if options.Err != nil {
				return options.Err
			}
			if p.workers == 0 {
				p.workers = runtime.GOMAXPROCS(0)
			}
			table, err := chooseTable(out, out.Options["table"])
			if err != nil {
				return err
			}
			return p.print(ctx, table)
		},
	}
}

func chooseTable(out *sdk.Output, name string) (*sdk.Table, error) {
	if name == "" && len(out.Summaries) > 0 {
		return &out.Summaries[0].Table, nil
	}
	var names []string
	for i := range out.Tables {
		if out.Tables[i].Name == name {
			return &out.Tables[i], nil
		}
		names = append(names, out.Tables[i].Name)
	}
	switch {
	case len(names) == 0:
		return nil, errors.New("the run has no table to print")
	case name == "":
		return nil, fmt.Errorf("the run has no summary to print; set the option table to one of %s", strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("the run has no table %q, only %s", name, strings.Join(names, ", "))
}
