package summary

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A report is checked groups in their final order.
type report struct {
	*Plan
	groups Groups
	labels []string
	// order has the group of each row, or is nil if the rows are all the groups in turn.
	order        []int
	rows, ranked int
	unranked     bool // whatever the plan asks for
	differs      atomic.Bool
}

// Report checks every change and ranks the groups. Columns is the left header, if any.
func (p *Plan) Report(ctx context.Context, groups Groups, columns []string) (_ *Result, err error) {
	r := &report{Plan: p, groups: groups, labels: p.Labels(columns), rows: groups.Len()}
	size := p.blockSize(r.rows)
	lists := make([]shortlist, r.rows/size+1)
	err = p.inBlocks(ctx, r.rows, func(from, to int) error { return r.checkGroups(from, to, &lists[from/size]) })
	if err == nil && p.Rank.Result > 0 {
		r.order, r.ranked, err = p.rankOrder(ctx, lists)
		r.rows = len(r.order)
	}
	return r.result(columns, groups), err
}

func (r *report) result(columns []string, inKeyOrder Groups) *Result {
	formatted := func(text []byte, x float80.Float) []byte { return r.format.Append(text, x, &r.locale) }
	inFull := func(text []byte, x float80.Float) []byte { return x.AppendShortest(text) }
	unranked := &report{Plan: r.Plan, groups: inKeyOrder, labels: r.labels, rows: inKeyOrder.Len(), unranked: true}
	s := sdk.Summary{
		Name: r.Name, Results: r.labels, Differs: r.differs.Load(), Groups: r.typedRows,
		Table: r.table(columns, formatted), AllKeys: unranked.table(columns, inFull),
		AppendNumber: formatted, Formatted: r.NumberFormat != "" || r.Locale.Point == ',' || r.Locale.Thousands != "",
	}
	for _, field := range r.By {
		s.By = append(s.By, field.Label(columns))
	}
	return &Result{Summary: s, Full: r.table(columns, inFull), inKeyOrder: inKeyOrder}
}

// load sets g to the group of one of the report's rows.
func (r *report) load(g *Group, row int) error {
	if r.order != nil {
		row = r.order[row]
	}
	return r.groups.Load(g, row)
}

func (g *Group) presence() string {
	switch {
	case g.Values[job.Left] == nil:
		return "added"
	case g.Values[job.Right] == nil:
		return "removed"
	}
	return matched
}

func (r *report) rankState(row int, g *Group) string {
	switch {
	case row < r.ranked:
		return "ranked"
	case r.Rank.Result == 0 || r.unranked:
		return notRequested
	case g.matched():
		return "unavailable"
	}
	return "one_sided"
}

// checkGroups checks a run of groups and shortlists them.
func (r *report) checkGroups(from, to int, list *shortlist) error {
	var g Group
	differs := false
	for i := from; i < to; i++ {
		if err := r.groups.Load(&g, i); err != nil {
			return err
		}
		if r.Rank.Result > 0 {
			list.consider(r.Rank, i, &g)
		}
		if !g.matched() {
			differs = true
			continue
		}
		for result, before := range g.Values[job.Left] {
			after := g.Values[job.Right][result]
			if after == before && !r.Exact {
				continue
			}
			if err := checkOverflow(before, after); err != nil {
				return r.wrapResultError(result, r.labels, g.Spelling, err)
			}
			differs = differs || g.differs(result)
		}
	}
	if differs {
		r.differs.Store(true)
	}
	return r.guard.Reserve(int64(24*cap(list.candidates) + 8*cap(list.unranked)))
}

func (g *Group) matched() bool { return g.Values[job.Left] != nil && g.Values[job.Right] != nil }

func (r *report) table(header []string, formatNumber numberFormatter) sdk.Table {
	var columns []sdk.Column
	add := func(name string, kind sdk.Type) { columns = append(columns, sdk.Column{Name: name, Type: kind}) }
	for _, field := range r.By {
		add("key("+field.Label(header)+")", sdk.Text)
	}
	add("presence", sdk.Text)
	add("rank", sdk.Integer)
	add("rank_state", sdk.Text)
	for _, label := range r.labels {
		add("before("+label+")", sdk.Float)
		add("after("+label+")", sdk.Float)
		add("difference("+label+")", sdk.Float)
		add("difference_state("+label+")", sdk.Text)
		add("percentage("+label+")", sdk.Float)
		add("percentage_state("+label+")", sdk.Text)
	}
	return sdk.Table{
		Name: cmp.Or(r.Name, "summary"), Columns: columns, Keys: len(r.By), Rows: int64(r.rows),
		Open: func(context.Context) (sdk.Reader, error) {
			return &rowReader{report: r, columns: columns, formatNumber: formatNumber}, nil
		},
	}
}
