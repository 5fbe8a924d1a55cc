package pass

import (
	"context"
	"slices"
	"sort"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// The rows of a pass share stepsPerPass equally, within these bounds for each.
const (
	stepsPerPass = 30_000_000
	leastSteps   = 100
	mostSteps    = 1_000_000
)

// A subsetSearch finds the sets of some rows that add up to a total.
type subsetSearch struct {
	// pool is in ascending order of amount, and sums has the total of each of its beginnings.
	pool    []int32
	amounts []decimal.Decimal
	sums    []decimal.Decimal

	chosen []int32
	steps  int
	found  func(rows []int32)
}

func (s *subsetSearch) load(m *Matcher, pool []int32) {
	s.pool, s.amounts, s.sums = pool, s.amounts[:0], append(s.sums[:0], decimal.Decimal{})
	for i, id := range pool {
		s.amounts, s.sums = append(s.amounts, m.Rows[id].Amount), append(s.sums, s.sums[i].Add(m.Rows[id].Amount))
	}
}

// run passes each set of up to maxRows to found, and reports whether it ended within the steps.
func (s *subsetSearch) run(total, tolerance decimal.Decimal, maxRows, steps int) bool {
	s.steps = steps
	for size := 1; size <= min(maxRows, len(s.pool)) && s.steps > 0; size++ {
		s.choose(0, size, total.Sub(tolerance), total.Add(tolerance))
	}
	return s.steps > 0
}

// choose adds size rows, from a place in the pool on, whose total is between least and most.
func (s *subsetSearch) choose(from, size int, least, most decimal.Decimal) {
	n := len(s.pool)
	// The first row must reach the total with the greatest rows, and not pass it with the next ones.
	short := least.Sub(s.sums[n].Sub(s.sums[n-size+1]))
	from += sort.Search(n-from, func(i int) bool { return s.amounts[from+i].Cmp(short) >= 0 })
	for i := from; i+size <= n && s.steps > 0 && s.sums[i+size].Sub(s.sums[i]).Cmp(most) <= 0; i++ {
		s.steps--
		if s.chosen = append(s.chosen, s.pool[i]); size == 1 {
			s.found(s.chosen)
		} else {
			s.choose(i+1, size-1, least.Sub(s.amounts[i]), most.Sub(s.amounts[i]))
		}
		s.chosen = s.chosen[:len(s.chosen)-1]
	}
}

// combine searches the loaded pool for the sets that fit one row, and proposes the set if there is
// only one. A single row that fits is a rival, but no candidate.
func (m *Matcher) combine(s *subsetSearch, id int32, tolerance decimal.Decimal, maxRows, steps int, possible func(rows []int32) bool) (finished bool) {
	var fits [maxNotes]unit
	count, sets := 0, 0
	s.found = func(rows []int32) {
		if possible != nil && !possible(rows) {
			return
		}
		if len(rows) > 1 {
			sets++
		}
		if count < len(fits) {
			fits[count] = m.setOf(rows...)
		} else {
			m.rivals.want(rows, contested)
		}
		count++
	}
	finished = s.run(m.Rows[id].Amount, tolerance, maxRows, steps)
	if count == 0 && finished {
		return true
	}
	target := m.setOf(id)
	if count == 1 && sets == 1 && finished {
		m.propose(&target, &fits[0])
		return true
	}
	m.rivals.want(m.rowsOf(&target), contested)
	for i := range min(count, len(fits)) {
		if m.rivals.want(m.rowsOf(&fits[i]), contested); sets > 0 {
			m.noteBoth(&target, &fits[i], Ambiguous)
		}
	}
	return finished
}

// byCombination proposes each row with the only set of the other side's rows in its window that fits.
func (m *Matcher) byCombination(ctx context.Context, rows sides, lim limits, maxRows int) {
	steps := min(max(stepsPerPass/(len(m.open[job.Left])+len(m.open[job.Right])), leastSteps), mostSteps)
	var byDay sides
	for side := range rows {
		byDay[side] = slices.Clone(rows[side])
		if lim.days != anyDays {
			byDay[side] = slices.DeleteFunc(byDay[side], func(id int32) bool { return m.Rows[id].Day == NoDay })
			slices.SortStableFunc(byDay[side], func(a, b int32) int { return int(m.Rows[a].Day - m.Rows[b].Day) })
		}
	}
	var s subsetSearch
	var pool []int32
	for side, targets := range byDay {
		others, loaded := byDay[1-side], span{none, none}
		for _, id := range targets {
			if ctx.Err() != nil {
				return
			}
			window := span{0, int32(len(others))}
			if day := m.Rows[id].Day; lim.days != anyDays {
				window.from = int32(sort.Search(len(others), func(i int) bool { return m.Rows[others[i]].Day >= day-lim.days }))
				window.to = int32(sort.Search(len(others), func(i int) bool { return m.Rows[others[i]].Day > day+lim.days }))
			}
			if window != loaded {
				pool, loaded = append(pool[:0], window.of(others)...), window
				slices.Sort(pool)
				s.load(m, pool)
			}
			if !m.combine(&s, id, lim.tolerance, maxRows, steps, nil) {
				m.unsolved++
			}
		}
	}
}

// byRelatedCombination matches a row with the only set of rows that share a name with it and fit.
func (m *Matcher) byRelatedCombination(ctx context.Context) {
	const maxPool, maxRows, steps = 16, 6, 30_000 // enough steps for every set
	lim := m.reach(2 * monthDays)
	m.study()
	var s subsetSearch
	var pool []int32
	for rows := range m.shareKeys(m.open, m.namesOf) {
		for side, targets := range rows {
			if others := rows[1-side]; len(others) < 2 || len(others) > maxVisits || ctx.Err() != nil {
				continue
			}
			for _, id := range targets {
				pool = slices.DeleteFunc(append(pool[:0], rows[1-side]...), func(other int32) bool {
					return !m.daysFit(lim, id, other) || m.affinityOf(id, other) == conflict
				})
				if len(pool) >= 2 && len(pool) <= maxPool {
					s.load(m, pool)
					m.combine(&s, id, lim.tolerance, maxRows, steps, func(set []int32) bool { return m.couldSettle(id, set) && m.hasAllQuoted(id, set, pool) })
				}
			}
		}
	}
	m.settle()
}
