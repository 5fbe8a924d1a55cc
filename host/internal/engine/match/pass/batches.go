package pass

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

const (
	// smallBatch is the most rows that are taken to add up to another by chance.
	smallBatch = 3
	// maxBatchDates is the most dates whose rows are tried together.
	maxBatchDates = 6
)

// byLikelyBatches tries the ways in which rows are banked together, the most telling first.
func (m *Matcher) byLikelyBatches() {
	of := m.evidence.of
	party := func(id int32) int32 { return m.keyOnDay(id, of[id].party) }
	firstWord := func(id int32) int32 { return m.keyOnDay(id, m.firstWordOf(id)) }
	series := func(id int32) int32 { return m.keyOnDay(id, of[id].series) }
	date := func(id int32) int32 { return m.keyOnDay(id, 0) }
	for _, key := range []func(int32) int32{m.referenceOf, party, firstWord, series, date} {
		m.words.dayKeys.Reset()
		m.byBatch(m.open, m.batchSearch(), key)
		if m.settle() > 0 {
			m.study()
		}
	}
	if m.plan.Dated {
		for side := range m.open {
			if runs := m.runsOfDates(m.open[side]); len(runs) > 0 {
				m.pair(sortUnits(runs), m.alikeUnits(m.open[1-side]), m.batchSearch())
			}
		}
		m.settle()
	}
}

func (m *Matcher) firstWordOf(id int32) int32 {
	if party := m.evidence.of[id].party; party != none {
		return m.evidence.names.parties[party].firstWord
	}
	return none
}

// batchSearch fits a set to a single row: within the window or, if their texts are known to go
// together, within two.
func (m *Matcher) batchSearch() search {
	window := m.reach(job.DefaultDays)
	return search{
		limits: m.reach(2 * job.DefaultDays),
		possible: func(set, single *unit) bool {
			affinity := m.affinityOfSet(set, single)
			return affinity != conflict && m.usualOrder(set, single) && (affinity == related || window.daysFit(set, single))
		},
		enough: func(set, single *unit) bool {
			if set.total.IsZero() {
				return false
			}
			return set.len() > smallBatch || m.affinityOfSet(set, single) == related ||
				!m.hasEqual(m.rowsOf(single)[0], window) && !slices.ContainsFunc(m.rowsOf(set), func(id int32) bool { return m.hasEqual(id, window) })
		},
	}
}

// affinityOfSet goes by most of a set's first rows.
func (m *Matcher) affinityOfSet(set, single *unit) affinity {
	const sample = 8
	rows, other, sum := m.rowsOf(set), m.rowsOf(single)[0], 0
	for _, id := range rows[:min(len(rows), sample)] {
		sum += int(m.affinityOf(id, other))
	}
	if sum <= 0 && set.len() <= smallBatch && !m.couldSettle(other, rows) {
		return conflict
	}
	return affinity(min(max(sum, -1), 1))
}

// hasEqual reports whether an open row of the other side could match a row by itself.
func (m *Matcher) hasEqual(id int32, lim limits) bool {
	r := &m.Rows[id]
	others, least := m.open[1-r.Side], r.Amount.Sub(lim.tolerance)
	from, _ := slices.BinarySearchFunc(others, 0, func(other int32, _ int) int { return m.Rows[other].Amount.Cmp(least) })
	for i, other := range others[from:] {
		switch o := &m.Rows[other]; {
		case !lim.amountsFit(r.Amount, o.Amount):
			return false
		case i == maxVisits || lim.daysFit(&unit{first: r.Day, last: r.Day}, &unit{first: o.Day, last: o.Day}) && !m.vetoed(id, other):
			return true
		}
	}
	return false
}

// runsOfDates returns the sets of all the rows with one first word on two or more dates in a row.
func (m *Matcher) runsOfDates(rows []int32) []unit {
	longest := m.reach(2 * job.DefaultDays).days
	words, _ := m.partition(rows, func(id int32) int32 {
		if m.Rows[id].Day == NoDay {
			return none
		}
		return m.firstWordOf(id)
	})
	runs := m.runs[:0]
	for _, word := range words {
		rows := m.rowsOf(&word)
		slices.SortFunc(rows, func(a, b int32) int { return int(cmp.Or(m.Rows[a].Day-m.Rows[b].Day, a-b)) })
		for from := range rows {
			if from > 0 && m.Rows[rows[from]].Day == m.Rows[rows[from-1]].Day {
				continue
			}
			run, dates := noUnit(), 0
			for to := from; to < len(rows) && dates < maxBatchDates && m.Rows[rows[to]].Day-m.Rows[rows[from]].Day <= longest; to++ {
				r := &m.Rows[rows[to]]
				if run.add(r.Amount, r.Day, r.Day); to+1 < len(rows) && m.Rows[rows[to+1]].Day == r.Day {
					continue
				}
				if dates++; dates > 1 {
					run.span = span{word.from + int32(from), word.from + int32(to) + 1}
					runs = append(runs, run)
				}
			}
		}
	}
	m.runs = runs
	return runs
}
