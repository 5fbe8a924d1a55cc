// Package text reads lines of separated fields, with no quoting.
package text

import (
	"context"

	"github.com/tieout/tieout/formats/internal/option"
	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// Format returns the text format.
func Format() sdk.Format {
	return sdk.Format{
		Name: "text",
		Help: "lines of separated fields, byte for byte; quotes are data",
		Options: []sdk.Option{
			{Name: "separator", Help: "the byte between fields", Default: "tab"},
			{Name: "whitespace", Help: "split at runs of spaces and tabs", Default: "false"},
			{Name: "zero-terminated", Help: "records end in NUL rather than LF", Default: "false"},
			{Name: "skip-comments", Help: "drop records that start with # or ;", Default: "false"},
		},
		Open: open,
	}
}

func open(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
	options := option.Parser{Values: src.Options}
	dialect := &scan.Dialect{Separator: string([]byte{options.Byte("separator", '\t')}), Ending: '\n'}
	if options.Bool("whitespace", false) {
		dialect.Syntax = scan.Blanks
	}
	if options.Bool("zero-terminated", false) {
		dialect.Ending = 0
	}
	if options.Bool("skip-comments", false) {
		dialect.Skip = scan.Comments
	}
	if options.Err != nil {
		return nil, options.Err
	}
	return scan.Open(src, dialect)
}
