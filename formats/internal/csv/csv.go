// Package csv reads strict comma-separated values.
package csv

import (
	"context"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// Format returns the csv format.
func Format() sdk.Format {
	return sdk.Format{
		Name: "csv",
		Help: "strict CSV, byte for byte; nothing is guessed",
		Open: func(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
			return scan.Open(src, &scan.Dialect{Syntax: scan.Strict, Separator: ",", Ending: '\n', Quote: `"`})
		},
	}
}
