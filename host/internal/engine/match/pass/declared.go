package pass

import (
	"context"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// Declared is a pass that a profile asks for. It does only what its kind says.
type Declared struct {
	Name, Kind string
	Window     job.Window
	Tolerance  decimal.Decimal
	MaxRows    int
	// Keyed says that the pass has a filter or columns of its own, and Batched that some of those
	// are a batch's.
	Keyed, Batched bool
}

// Keys are what a declared pass reads of a row's other columns.
type Keys struct {
	// Excluded says that the pass's filter leaves the row out.
	Excluded bool
	// By must be equal within a match. Batch is empty for a row that is in no batch.
	By, Batch []byte
}

// window returns the days of a pass that has a window.
func (p *Plan) window(own job.Window) int32 {
	const longest = 1 << 24 // more than lie between any two dates
	switch {
	case !p.Dated:
		return anyDays
	case own.Given:
		return int32(min(own.Days, longest))
	case p.Window.Given:
		return int32(min(p.Window.Days, longest))
	}
	return job.DefaultDays
}

func (m *Matcher) runDeclared(ctx context.Context) {
	for i := range m.plan.Declared {
		d := &m.plan.Declared[i]
		lim := limits{m.plan.window(d.Window), d.Tolerance}
		if !d.Window.Given && (d.Kind == job.ByReference || d.Kind == job.ByMention) {
			lim.days = anyDays
		}
		m.pass = int32(i)
		for _, rows := range m.scopes(d) {
			if ctx.Err() != nil {
				return
			}
			switch d.Kind {
			case job.ByReference:
				m.byReference(rows, lim, false)
			case job.ByMention:
				m.byQuotation(rows, lim, m.referenceOf, m.mentionedInText)
			case job.ByAmount:
				m.pair(m.alikeUnits(rows[job.Left]), m.alikeUnits(rows[job.Right]), search{limits: lim})
			case job.ByBatch:
				m.byBatch(rows, search{limits: lim}, m.batchKey(d))
			case job.ByCombination:
				m.byCombination(ctx, rows, lim, d.MaxRows)
			}
		}
		m.settle()
		m.dropMatched()
	}
}

// scopes divides the open rows that a pass may take by the pass's own columns.
func (m *Matcher) scopes(d *Declared) []sides {
	scopes := []sides{m.open}
	if d.Keyed {
		scopes = nil
		m.words.keys.Reset()
		for side, rows := range m.open {
			for _, id := range rows {
				if keys := m.Keys(int(m.pass), m.Rows[id].Index); !keys.Excluded {
					scope, isNew := m.words.keys.Add(keys.By)
					if isNew {
						scopes = append(scopes, sides{})
					}
					scopes[scope][side] = append(scopes[scope][side], id)
				}
			}
		}
	}
	return slices.DeleteFunc(scopes, func(s sides) bool { return !s.bothHaveRows() })
}

// batchKey returns what the rows of one batch share in a declared pass.
func (m *Matcher) batchKey(d *Declared) func(id int32) int32 {
	if !d.Batched {
		return func(id int32) int32 { return m.keyOnDay(id, 0) }
	}
	return func(id int32) int32 {
		batch := m.Keys(int(m.pass), m.Rows[id].Index).Batch
		if len(batch) == 0 {
			return none
		}
		key, _ := m.words.keys.Add(batch)
		return key
	}
}

// keyOnDay numbers the rows that have one date and one key.
func (m *Matcher) keyOnDay(id, key int32) int32 {
	day := m.Rows[id].Day
	if !m.plan.Dated || day == NoDay || key == none {
		return none
	}
	return m.words.dayKeys.Add(uint64(day)<<32 | uint64(key))
}

// byBatch proposes all the rows of one side that share a key, two or more, with one other row.
func (m *Matcher) byBatch(rows sides, s search, key func(id int32) int32) {
	for side := range rows {
		sets, _ := m.partition(rows[side], key)
		if sets = slices.DeleteFunc(sets, func(u unit) bool { return u.len() < 2 }); len(sets) > 0 {
			m.pair(sortUnits(sets), m.alikeUnits(rows[1-side]), s)
		}
	}
}
