package profile

import (
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/compat/fastmash"
	"github.com/tieout/tieout/host/internal/frontend/namelist"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// parseOperation reads an operation and a list of columns, which unlike compare's needs no escapes:
// "sum Net amount, Tax", "wmean unit price:quantity". Bare digits are positions.
func parseOperation(text string, known []sdk.Operation) ([]job.Result, error) {
	const blanks = " \t\n\v\f\r"
	operands, list, _ := strings.Cut(strings.Trim(text, blanks), " ")
	for list = strings.TrimLeft(list, blanks); list != ""; {
		name, separator, rest, err := namelist.Cut(list, ",:")
		if err != nil {
			return nil, err
		}
		padded := list[:len(list)-len(rest)-len(separator)]
		selector := strings.TrimRight(padded, blanks)
		if strings.Trim(selector, "0123456789-") != "" && !fastmash.IsEscapedName(selector) {
			selector = job.EscapeName(strings.TrimSuffix(name, padded[len(selector):]))
		}
		operands, list = operands+" "+selector+separator, strings.TrimLeft(rest, blanks)
	}
	results, err := fastmash.ParseOperations(operands, known)
	if err != nil {
		return nil, err
	}
	return results, fastmash.RefuseOperations(results, known)
}
