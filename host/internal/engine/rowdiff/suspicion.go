package rowdiff

import (
	"fmt"

	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/sdk"
)

// abbreviatedKeys counts one side's unmatched or repeated keys that are in scientific notation.
type abbreviatedKeys struct {
	Count int64
	// These describe the first.
	Row    int64
	Column int
	Cell   string
}

func (a *abbreviatedKeys) merge(other abbreviatedKeys) {
	count := a.Count + other.Count
	if other.Count > 0 && (a.Count == 0 || other.Row < a.Row) {
		*a = other
	}
	a.Count = count
}

// checkKey notes the loaded row if a spreadsheet seems to have abbreviated its key. Among whole
// rows, and in a column that is declared a number, such a cell is just a large value.
func (c *comparer) checkKey(side int) {
	for i := 0; i < c.keys && !c.wholeRows; i++ {
		if cell := c.match.Cells[side][i]; notation.IsAbbreviated(cell) && !c.inputs[side].Typed(c.stored[side][i]) {
			c.tally.Sides[side].Abbreviated.merge(abbreviatedKeys{1, c.match.Row[side], i, string(cell)})
			return
		}
	}
}

func (e *Engine) suspicions() (suspicions []sdk.Suspicion) {
	for side, in := range e.inputs {
		a := e.tally.Sides[side].Abbreviated
		if a.Count == 0 {
			continue
		}
		suspicions = append(suspicions, sdk.Suspicion{Kind: "scientific_keys", Side: in.Side, Evidence: fmt.Sprintf(
			"column %q has %s in scientific notation, such as %s in row %d; a spreadsheet saves long numbers so and loses their last digits, so export the file again with that column as text",
			e.columns[a.Column].Name[side], plural(a.Count, "unmatched or repeated key"), a.Cell, e.RowNumber(side, a.Row))})
	}
	return suspicions
}
