package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
)

// headers are the names of one pair's columns.
type headers struct {
	columns [2][]string
	names   [2]*table.Binder
}

func headersOf(columns [2][]string) headers {
	return headers{columns, [2]*table.Binder{table.NewBinder(columns[job.Left]), table.NewBinder(columns[job.Right])}}
}

func (h headers) has(side int, name string) bool { return len(h.names[side].Matches(name)) > 0 }
func (h headers) either(name string) bool        { return h.has(job.Left, name) || h.has(job.Right, name) }

// partner returns the other side's name for a column, or "".
func (h headers) partner(side int, name string, renamed []job.Pair) string {
	for _, pair := range renamed {
		if table.LooseName(pair[side]) == table.LooseName(name) {
			return pair[1-side]
		}
	}
	if found := h.names[1-side].Matches(name); len(found) > 0 {
		return h.columns[1-side][found[0]]
	}
	alike := func(side int) []string {
		return slices.DeleteFunc(slices.Clone(h.columns[side]), func(other string) bool { return table.AlikeName(other) != table.AlikeName(name) })
	}
	if others := alike(1 - side); len(others) == 1 && len(alike(side)) == 1 {
		return others[0]
	}
	return ""
}

// fitRows returns the settings of one pair: of the common names only those that it has, and its key.
func (p *Plan) fitRows(tables pair, inputs [2]*table.Input) *job.Rows {
	h, common := headersOf([2][]string{inputs[job.Left].Columns, inputs[job.Right].Columns}), p.job.Rows
	p.unused.strike(h)
	rows := *common
	if tables.own != nil {
		rows = *tables.own.Rows
	}
	rows.Ignore = slices.DeleteFunc(slices.Clone(rows.Ignore), func(name string) bool {
		return slices.Contains(common.Ignore, name) && !h.either(name)
	})
	rows.Show = slices.DeleteFunc(slices.Clone(rows.Show), func(name string) bool {
		return slices.Contains(common.Show, name) && (!h.has(job.Left, name) || h.partner(job.Left, name, rows.Renamed) == "")
	})
	rows.Renamed = slices.DeleteFunc(slices.Clone(rows.Renamed), func(pair job.Pair) bool {
		return slices.Contains(common.Renamed, pair) && (!h.has(job.Left, pair[job.Left]) || !h.has(job.Right, pair[job.Right]))
	})
	rows.ColumnRules = maps.Clone(rows.ColumnRules)
	maps.DeleteFunc(rows.ColumnRules, func(name string, _ job.Rules) bool {
		_, isCommon := common.ColumnRules[name]
		return isCommon && !h.has(job.Left, name)
	})
	if tables.own == nil || !tables.own.HasKey {
		rows.Key = h.chooseKey(inputs, &rows)
	}
	if len(rows.Key) == 0 { // whole rows pair off already, and have no keys to sample
		rows.PairDuplicates, rows.SampleSize = false, 0
	}
	return &rows
}

// chooseKey returns the first key whose columns both sides have: the left's primary key, the
// right's, or the job's.
func (h headers) chooseKey(inputs [2]*table.Input, rows *job.Rows) []job.Pair {
	complete := func(key []job.Pair) bool {
		return len(key) > 0 && !slices.ContainsFunc(key, func(pair job.Pair) bool {
			return !h.has(job.Left, pair[job.Left]) || pair[job.Right] == "" || !h.has(job.Right, pair[job.Right])
		})
	}
	for side, in := range inputs {
		key := make([]job.Pair, len(in.Schema().Key))
		for i, position := range in.Schema().Key {
			key[i][side], key[i][1-side] = in.Columns[position], h.partner(side, in.Columns[position], rows.Renamed)
		}
		if complete(key) {
			return key
		}
	}
	key := slices.Clone(rows.Key)
	for i, pair := range key {
		if pair[job.Right] == "" || pair[job.Right] == pair[job.Left] {
			key[i][job.Right] = h.partner(job.Left, pair[job.Left], rows.Renamed)
		}
	}
	if complete(key) {
		return key
	}
	return nil
}

// unusedNames are the columns that the common settings name and no table has shown yet.
type unusedNames struct {
	mu    sync.Mutex
	names []string
}

func (u *unusedNames) track(rows *job.Rows) {
	u.names = slices.Concat(rows.Ignore, rows.Show, slices.Sorted(maps.Keys(rows.ColumnRules)))
	for _, pair := range rows.Renamed {
		u.names = append(u.names, pair[:]...)
	}
}

func (u *unusedNames) strike(h headers) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.names = slices.DeleteFunc(u.names, h.either)
}

// checkNamesWereUsed fails for a name that is probably mistyped, since no table has it.
func (p *Plan) checkNamesWereUsed(ctx context.Context, tables []result.Table) error {
	for i, t := range tables {
		if len(p.unused.names) == 0 || t.Err != nil {
			return nil // or the table that has it may be the one that could not be read
		}
		if t.Run == nil {
			columns, err := p.readHeader(ctx, p.pairs[i])
			if err != nil {
				return cmp.Or(ctx.Err(), p.unused.err())
			}
			p.unused.strike(headersOf([2][]string{columns}))
		}
	}
	return p.unused.err()
}

func (u *unusedNames) err() error {
	if len(u.names) == 0 {
		return nil
	}
	return fmt.Errorf("no table has a column named %q", u.names[0])
}

// readHeader returns the columns of a table that is on one side only.
func (p *Plan) readHeader(ctx context.Context, lone pair) (_ []string, err error) {
	at := slices.Index(lone.names[:], lone.name())
	one, err := p.planPair(ctx, lone, p.space)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, one.Close()) }()
	if err := one.Open(ctx, at); err != nil {
		return nil, err
	}
	return one.Inputs[at].Columns, nil
}
