// Package selection holds what readers share in choosing their data: the columns that the host asks
// for, and a list of the tables to choose from.
package selection

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// List quotes the first few names for a message.
func List(names []string) string {
	const shown = 20
	if len(names) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}

// A Projection, embedded in a reader of rows of one width, makes it an sdk.Projector.
type Projection struct {
	Wanted []int // ascending, and all below the width
	names  []string
	width  int
}

// All selects every column. names is nil if the source has none.
func All(names []string, width int) Projection {
	p := Projection{Wanted: make([]int, width), names: names, width: width}
	for i := range p.Wanted {
		p.Wanted[i] = i
	}
	return p
}

// Columns returns the names of all columns.
func (p *Projection) Columns() []string { return p.names }

// Width returns the number of columns before projection.
func (p *Projection) Width() int { return p.width }

// Project implements sdk.Projector.
func (p *Projection) Project(columns []int) error {
	p.Wanted = p.Wanted[:0]
	for _, column := range columns {
		if column < p.width {
			p.Wanted = append(p.Wanted, column)
		}
	}
	return nil
}

// EndRow completes a row that holds the wanted cells.
func (p *Projection) EndRow(b *sdk.Batch, line int64) {
	b.EndRow(line)
	b.Rows[len(b.Rows)-1].Width = uint32(p.width)
}

// Extend takes data, which is b.Data with one more cell appended, into the batch.
func Extend(b *sdk.Batch, data []byte) {
	b.Cells = append(b.Cells, sdk.Span{Off: uint32(len(b.Data)), Len: uint32(len(data) - len(b.Data))})
	b.Data = data
}
