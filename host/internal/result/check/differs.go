package check

import (
	"context"
	"errors"

	"github.com/tieout/tieout/sdk"
)

var errFound = errors.New("a group differs")

// Differs reports whether a summary has a group on one side only, or a result that changed by more
// than rounding can explain. The same amounts, summed in another order, do not differ.
func Differs(ctx context.Context, summary sdk.Summary, inputs [2]sdk.Input) (bool, error) {
	if !summary.Differs {
		return false, nil
	}
	keys, rows := summary.AllKeys.Keys, [2]int64{inputs[0].Rows, inputs[1].Rows}
	err := walk(ctx, summary.AllKeys, func(row sdk.Record) error {
		if string(row.Field(keys)) != "matched" {
			return errFound
		}
		for result := range summary.Results {
			at := keys + controlColumns + blockColumns*result
			if string(row.Field(at)) == string(row.Field(at+1)) {
				continue
			}
			c, err := newChange(row.Field(at), row.Field(at+1), rows)
			if err != nil {
				return err
			}
			if !finite(c.difference) || order(c.difference.Abs(), c.doubt) > 0 {
				return errFound
			}
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
