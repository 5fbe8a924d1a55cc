package summary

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

// A numberFormatter appends a number's text.
type numberFormatter func([]byte, float80.Float) []byte

// A rowReader formats a report's rows, a page at a time.
type rowReader struct {
	*report
	columns      []sdk.Column
	formatNumber numberFormatter
	next         int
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
		p := r.newBatchWriter(b)
		for row := from; row < to; row++ {
			if err := p.appendRow(row); err != nil {
				return err
			}
		}
		return nil
	}, ctx.Err()
}

func (*rowReader) Close() error { return nil }

// A batchWriter fills one batch. The cells that most rows repeat share one copy of their text.
type batchWriter struct {
	*rowReader
	*sdk.Batch
	group                                                    Group
	empty, matched, notRequested, available, zero, minusZero sdk.Span
}

func (r *rowReader) newBatchWriter(b *sdk.Batch) *batchWriter {
	p := &batchWriter{rowReader: r, Batch: b}
	p.matched, p.notRequested, p.available = p.text(matched), p.text(notRequested), p.text(available)
	p.zero, p.minusZero = p.number(float80.Float{}), p.number(float80.Float{}.Neg())
	return p
}

func (p *batchWriter) text(s string) sdk.Span          { return p.extendTo(append(p.Data, s...)) }
func (p *batchWriter) number(x float80.Float) sdk.Span { return p.extendTo(p.formatNumber(p.Data, x)) }

// extendTo returns the span of what was appended to the batch's data.
func (p *batchWriter) extendTo(data []byte) sdk.Span {
	span := sdk.Span{Off: uint32(len(p.Data)), Len: uint32(len(data) - len(p.Data))}
	p.Data = data
	return span
}

func (p *batchWriter) appendRow(row int) error {
	g := &p.group
	if err := p.load(g, row); err != nil {
		return err
	}
	if len(p.By) == 1 {
		p.Append(g.Spelling)
	} else {
		for field := range fieldsOf(g.Spelling, len(p.By)) {
			p.Append(field)
		}
	}
	p.appendStanding(row, g)
	for result := range p.Results {
		if g.matched() {
			p.appendChange(g.Values[job.Left][result], g.Values[job.Right][result])
		} else {
			p.appendOneSided(g, result)
		}
	}
	if int64(len(p.Data)) > math.MaxUint32 {
		return fmt.Errorf("%w: a page of the report is longer than 4 GiB", sdk.ErrRefused)
	}
	p.EndRow(0)
	return nil
}

// appendStanding appends the presence, the rank and the rank's state.
func (p *batchWriter) appendStanding(row int, g *Group) {
	presence, rank, state := p.matched, p.empty, p.notRequested
	if !g.matched() {
		presence = p.text(g.presence())
	}
	if row < p.ranked {
		rank = p.extendTo(strconv.AppendInt(p.Data, int64(row)+1, 10))
	}
	if text := p.rankState(row, g); text != notRequested {
		state = p.text(text)
	}
	p.Cells = append(p.Cells, presence, rank, state)
}

func (p *batchWriter) appendOneSided(g *Group, result int) {
	var sides [2]sdk.Span
	for side, values := range g.Values {
		if values != nil {
			sides[side] = p.number(values[result])
		}
	}
	state := p.text(notMatched)
	p.Cells = append(p.Cells, sides[job.Left], sides[job.Right], p.empty, state, p.empty, state)
}

func (p *batchWriter) appendChange(before, after float80.Float) {
	first := p.number(before)
	if after == before && before.IsFinite() && !before.IsZero() { // as most are
		percent := p.zero
		if before.Signbit() {
			percent = p.minusZero
		}
		p.Cells = append(p.Cells, first, first, p.zero, p.available, percent, p.available)
		return
	}
	p.Cells = append(p.Cells, first, p.number(after))
	d := difference(before, after)
	p.appendMeasure(d)
	p.appendMeasure(percentage(before, after, d.value))
}

func (p *batchWriter) appendMeasure(m measure) {
	if m.state == available {
		p.Cells = append(p.Cells, p.number(m.value), p.available)
	} else {
		p.Cells = append(p.Cells, p.empty, p.text(m.state))
	}
}
