package compare

import (
	"context"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// pageCells keeps a page of rows, and its encoding, in a core's own cache.
const pageCells = 8 << 10

// A speller appends a number's text.
type speller func([]byte, float80.Float) []byte

// A rowReader spells out a report's rows, a page at a time.
type rowReader struct {
	*report
	columns []sdk.Column
	spell   speller
	next    int
}

func (r *rowReader) Columns() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

func (r *rowReader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

func (r *rowReader) NextPage(ctx context.Context) (fill func(*sdk.Batch) error, err error) {
	from, to := r.next, min(r.rows, r.next+pageCells/len(r.columns)+1)
	if from == to {
		return nil, io.EOF
	}
	r.next = to
	return func(b *sdk.Batch) error {
		for row := from; row < to; row++ {
			if err := r.appendRow(b, row); err != nil {
				return err
			}
		}
		return nil
	}, ctx.Err()
}

func (*rowReader) Close() error { return nil }

func (r *rowReader) appendRow(b *sdk.Batch, row int) error {
	index := row
	if r.order != nil {
		index = r.order[row]
	}
	g, err := r.groups.At(index)
	if err != nil {
		return err
	}
	if len(r.By) == 1 {
		b.Append(g.Spelling)
	} else {
		for field := range fieldsOf(g.Spelling, len(r.By)) {
			b.Append(field)
		}
	}
	r.appendStanding(b, row, &g)
	for result := range r.Results {
		r.appendResult(b, &g, result)
	}
	if int64(len(b.Data)) > math.MaxUint32 {
		return fmt.Errorf("%w: a page of the report is longer than 4 GiB", sdk.ErrRefused)
	}
	b.EndRow(0)
	return nil
}

// appendStanding appends the presence, the rank and the rank's state.
func (r *rowReader) appendStanding(b *sdk.Batch, row int, g *Group) {
	switch {
	case g.matched():
		b.AppendString("matched")
	case g.Values[job.Left] == nil:
		b.AppendString("added")
	default:
		b.AppendString("removed")
	}
	if row < r.ranked {
		endCell(b, strconv.AppendInt(b.Data, int64(row)+1, 10))
		b.AppendString("ranked")
		return
	}
	b.AppendString("")
	switch {
	case r.Rank.Result == 0 || r.unranked:
		b.AppendString("not_requested")
	case g.matched():
		b.AppendString("unavailable")
	default:
		b.AppendString("one_sided")
	}
}

func (r *rowReader) appendResult(b *sdk.Batch, g *Group, result int) {
	if !g.matched() {
		for _, values := range g.Values {
			if values == nil {
				b.AppendString("")
			} else {
				endCell(b, r.spell(b.Data, values[result]))
			}
		}
		r.appendMeasure(b, measure{state: notMatched})
		r.appendMeasure(b, measure{state: notMatched})
		return
	}
	before, after := g.Values[job.Left][result], g.Values[job.Right][result]
	start := len(b.Data)
	endCell(b, r.spell(b.Data, before))
	if after == before { // as most are
		b.Append(b.Data[start:])
	} else {
		endCell(b, r.spell(b.Data, after))
	}
	d := difference(before, after)
	r.appendMeasure(b, d)
	r.appendMeasure(b, percentage(before, after, d.value))
}

func (r *rowReader) appendMeasure(b *sdk.Batch, m measure) {
	if m.state == available {
		endCell(b, r.spell(b.Data, m.value))
		b.AppendString(available)
	} else {
		b.AppendString("")
		b.AppendString(m.state)
	}
}

// endCell makes a cell of what was appended to the batch's data.
func endCell(b *sdk.Batch, data []byte) {
	b.Cells = append(b.Cells, sdk.Span{Off: uint32(len(b.Data)), Len: uint32(len(data) - len(b.Data))})
	b.Data = data
}
