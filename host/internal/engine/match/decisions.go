package match

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// decisions are the matches that a person made.
type decisions struct {
	// Name is the table's, as messages give it. It is empty if the job has none.
	Name   string
	Lines  map[item]decision
	Labels []label
}

// A decision is one line of the table.
type decision struct {
	Label int32
	Row   int64
	Note  string
}

type label struct {
	Text string
	// Note is the first that any of the label's lines has. It serves those that have none.
	Note string
}

type decidedRow struct {
	decision
	index int32
}

// A decidedLine says in which group, known by its hash, a line of the decisions found its row.
type decidedLine struct {
	Item  item
	Group uint64
}

// Decide reads a table of decisions. A line with no label is no decision.
func (e *Engine) Decide(ctx context.Context, in *table.Input) (err error) {
	const bytesPerLine = 160
	source, err := newSide(in, job.Left)
	if err != nil {
		return err
	}
	columns, err := source.findAll([]string{"match", "item"})
	if err != nil {
		return err
	}
	noteColumn, err := source.findOptional("note")
	if err != nil {
		return err
	}
	d, labels, size := &e.prior.Decisions, map[string]int32{}, int64(0)
	d.Name, d.Lines = in.Name(), map[item]decision{}
	return eachRow(ctx, in, func(c *table.Chunk, row int) error {
		name, cell := string(text.Trim(c.Cell(row, columns[0]))), text.Trim(c.Cell(row, columns[1]))
		if name == "" {
			return nil
		}
		id, ok := parseItem(string(cell))
		if !ok {
			return c.Fail(row, columns[1], fmt.Errorf("neither side has the item %s", text.Quote(cell)))
		}
		if earlier, repeated := d.Lines[id]; repeated {
			return c.Fail(row, columns[1], fmt.Errorf("the item %s is on row %d too, and can be in only one match", id, earlier.Row))
		}
		number, known := labels[name]
		if !known {
			number = int32(len(d.Labels))
			labels[name], d.Labels = number, append(d.Labels, label{Text: name})
		}
		line := decision{Label: number, Row: rowNumber(in, c, row)}
		if noteColumn != absent {
			line.Note = strings.TrimSpace(string(c.Cell(row, noteColumn)))
		}
		d.Lines[id], d.Labels[number].Note = line, cmp.Or(d.Labels[number].Note, line.Note)
		if size += int64(bytesPerLine + len(name) + len(line.Note)); size > e.space.Memory()/16 {
			return fmt.Errorf("%w: the decisions take more than a sixteenth of the memory allowed", sdk.ErrRefused)
		}
		return nil
	})
}

// storeDecisions makes a match of each label's rows in the group.
func (g *group) storeDecisions(t *tally) error {
	slices.SortStableFunc(g.decided, func(a, b decidedRow) int { return cmp.Compare(a.Label, b.Label) })
	var rows []int32
	for i, d := range g.decided {
		t.Decided = append(t.Decided, decidedLine{g.members[d.index].item, xxh3.Hash(g.key)})
		if rows = append(rows, d.index); i+1 < len(g.decided) && g.decided[i+1].Label == d.Label {
			continue
		}
		lines, shared := g.decided[i+1-len(rows):], g.prior.Decisions.Labels[d.Label].Note
		if err := g.storeMatch(t, g.decisionPass, rows, func(i int) string { return cmp.Or(lines[i].Note, shared) }); err != nil {
			return err
		}
		rows = rows[:0]
	}
	return nil
}

// check fails at the first line whose item was not found, or not in the group of its label's others.
func (d *decisions) check(found []decidedLine) error {
	groups, labelGroups := map[item]uint64{}, map[int32]uint64{}
	for _, line := range found {
		groups[line.Item] = line.Group
	}
	items := slices.SortedFunc(maps.Keys(d.Lines), func(a, b item) int { return cmp.Compare(d.Lines[a].Row, d.Lines[b].Row) })
	for _, id := range items {
		line := d.Lines[id]
		group, known := groups[id]
		if !known {
			return fmt.Errorf("%s: row %d: neither side has the item %s", d.Name, line.Row, id)
		}
		if earlier, seen := labelGroups[line.Label]; seen && earlier != group {
			return fmt.Errorf("%s: row %d: the item %s is in another group than the rest of the match %q; give each group a label of its own",
				d.Name, line.Row, id, d.Labels[line.Label].Text)
		}
		labelGroups[line.Label] = group
	}
	return nil
}

// eachRow reads a whole table in order, with every column in its chunks.
func eachRow(ctx context.Context, in *table.Input, visit rowVisitor) error {
	in.Subscribe(visit, everyColumn(in)...)
	return table.Scan(ctx, 1, in)[0]
}

type rowVisitor func(c *table.Chunk, row int) error

func (visit rowVisitor) Consume(c *table.Chunk) error {
	for row := range c.Rows {
		if err := visit(c, row); err != nil {
			return err
		}
	}
	return nil
}
