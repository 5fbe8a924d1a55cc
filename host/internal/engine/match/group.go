package match

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/engine/match/intern"
	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A group is the rows that have one value in the grouping columns. Its memory serves one group
// after another.
type group struct {
	*Engine
	matcher      *pass.Matcher
	out          [sorters]*spill.Writer
	decisionPass int

	key sdk.Key
	// data holds the stored rows, in input order, of which each side has its count.
	data   []byte
	counts [2]int

	// members are the rows that count, and undecided those of them that the passes see.
	members   []member
	undecided []pass.Row
	decided   []decidedRow
	statement statement

	identical     intern.Values
	places        []int32
	carried       intern.Values
	keys          pass.Keys
	reasons       []pass.Reason
	record, lines []byte
	breaks        []int
}

// A member is a row of a group. Its index is its place in group.members.
type member struct {
	item item
	at   uint32 // in group.data
}

func (g *group) start(key sdk.Key) {
	g.key, g.data, g.counts = append(g.key[:0], key...), g.data[:0], [2]int{}
}

// load reads a member's row.
func (g *group) load(index int32, r *row) (side int) {
	r.cut(g.data[g.members[index].at:])
	return g.members[index].item.side()
}

// match matches the group, stores what became of its rows and adds them to a tally.
func (g *group) match(ctx context.Context, t *tally) error {
	if err := g.identify(t); err != nil {
		t.fail(g.key, err)
		return nil
	}
	if err := g.storeDecisions(t); err != nil {
		return err
	}
	if err := g.matcher.Run(ctx, pass.Group{Rows: g.undecided, Data: g.data, Keys: g.keysOf}); err != nil {
		return err
	}
	t.Unsolved += int64(g.matcher.Unsolved())
	for number, rows := range g.matcher.Matches() {
		if err := g.storeMatch(t, number, rows, nil); err != nil {
			return err
		}
	}
	if err := g.storeOpen(t); err != nil {
		return err
	}
	t.Statement.add(&g.statement)
	return g.storeStatement()
}

// identify gives each row its item, drops the second of any two with one item, and sets aside
// those that a person has matched.
func (g *group) identify(t *tally) error {
	total := g.counts[job.Left] + g.counts[job.Right]
	g.members, g.undecided = slices.Grow(g.members[:0], total), slices.Grow(g.undecided[:0], total)
	g.decided, g.statement = g.decided[:0], statement{}
	var currencies notation.Currencies
	var r row
	rest := g.data
	for side, count := range g.counts {
		g.identical.Reset()
		g.carried.Reset()
		g.places = g.places[:0]
		counted, layout := &t.Sides[side], &g.prior.Layouts[side]
		for range count {
			m := member{at: uint32(len(g.data) - len(rest))}
			rest = r.cut(rest)
			currencies.Add(r.currency)
			if r.origin.source == 0 {
				m.item, counted.OwnTotal = g.itemOf(side, r.cells), counted.OwnTotal.Add(r.amount)
			} else {
				m.item = r.origin.item
			}
			if len(g.carried.List) > 0 && g.carried.Find(uint64(m.item)) != intern.None {
				counted.Repeated++
				continue
			}
			if r.origin.source != 0 {
				g.carried.Add(uint64(m.item))
				counted.Carried++
			}
			t.seeDay(r.day)
			g.statement.Totals[side] = g.statement.Totals[side].Add(r.amount)
			index := int32(len(g.members))
			g.members = append(g.members, m)
			if line, found := g.prior.Decisions.Lines[m.item]; found {
				g.decided = append(g.decided, decidedRow{line, index})
				continue
			}
			reference, wording := cellAt(r.cells, layout.Reference), cellAt(r.cells, layout.Text)
			if r.origin.source == 0 && (!utf8.Valid(reference) || !utf8.Valid(wording)) {
				counted.seeInvalid(r.number)
			}
			g.undecided = append(g.undecided, pass.Row{
				Amount: r.amount, Blank: r.blank, Day: r.day, Index: index, Side: uint8(side),
				Reference: g.spanOf(reference), Text: g.spanOf(wording),
			})
		}
	}
	if err := currencies.Err(); err != nil && len(g.spec.By) > 0 {
		return fmt.Errorf("%s: %w", g.describeGroup(g.key), err)
	}
	return currencies.Err()
}

func (g *group) itemOf(side int, cells []byte) item {
	hash := hashCells(cells)
	number := g.identical.Add(hash)
	if int(number) == len(g.places) {
		g.places = append(g.places, 0)
	}
	g.places[number]++
	return newItem(side, hash, g.places[number]-1)
}

// spanOf locates a part of data.
func (g *group) spanOf(part []byte) sdk.Span {
	return sdk.Span{Off: uint32(cap(g.data) - cap(part)), Len: uint32(len(part))}
}

// keysOf reads the columns that a declared pass has of its own.
func (g *group) keysOf(number int, index int32) pass.Keys {
	var r row
	columns := &g.sides[g.load(index, &r)].passes[number]
	keys := pass.Keys{By: g.keys.By[:0], Batch: g.keys.Batch[:0]}
	keys.Excluded = number/8 < len(r.excluded) && r.excluded[number/8]>>(number%8)&1 != 0
	for _, by := range columns.by {
		keys.By = pack.Append(keys.By, cellAt(r.cells, by))
	}
	for _, batch := range columns.batch {
		cell := text.Trim(cellAt(r.cells, batch))
		if keys.Batch = pack.Append(keys.Batch, cell); len(cell) == 0 {
			keys.Batch = keys.Batch[:0]
			break
		}
	}
	g.keys = keys
	return keys
}
