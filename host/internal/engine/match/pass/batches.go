package pass

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

const (
	// smallBatch is the most rows that are taken to add up to another by chance.
	smallBatch = 3
	// maxBatchDates is the most dates whose rows are tried together.
	maxBatchDates = 6
)

// byLikelyBatches tries the ways in which rows are banked together, the most telling first.
func (m *Matcher) byLikelyBatches(leastRows int) {
	of, search := m.evidence.of, m.batchSearch()
	party := func(id int32) int32 { return of[id].party }
	series := func(id int32) int32 { return of[id].series }
	sharing := func(key func(int32) int32) func([]int32) []unit {
		return func(rows []int32) []unit {
			sets, _ := m.partition(rows, key)
			return sets
		}
	}
	onOneDay := func(key func(int32) int32) func([]int32) []unit {
		return sharing(func(id int32) int32 { return m.keyOnDay(id, key(id)) })
	}
	for _, sets := range []func(rows []int32) []unit{
		sharing(m.referenceOf), onOneDay(party), onOneDay(m.firstWordOf), onOneDay(series), onOneDay(func(int32) int32 { return 0 }),
		func(rows []int32) []unit { return m.consecutiveNumbers(onOneDay(series)(rows)) },
		func(rows []int32) []unit { return m.allButLast(onOneDay(m.firstWordOf)(rows)) },
		func(rows []int32) []unit { return m.runsOfDates(rows, party) },
		func(rows []int32) []unit { return m.runsOfDates(rows, m.firstWordOf) },
	} {
		m.study()
		m.words.dayKeys.Reset()
		for side, rows := range m.open {
			if found := slices.DeleteFunc(sets(rows), func(u unit) bool { return u.len() < leastRows }); len(found) > 0 {
				m.pair(sortUnits(found), m.alikeUnits(m.open[1-side]), search)
			}
		}
		m.settle()
	}
}

func (m *Matcher) sortByNumber(rows []int32) {
	e := &m.evidence
	slices.SortFunc(rows, func(a, b int32) int {
		return cmp.Or(cmp.Compare(e.numbers.List[e.of[a].number], e.numbers.List[e.of[b].number]), int(a-b))
	})
}

// consecutiveNumbers divides sets wherever their references skip a number.
func (m *Matcher) consecutiveNumbers(sets []unit) []unit {
	e, runs := &m.evidence, m.runs[:0]
	for i := range sets {
		if sets[i].len() <= smallBatch+1 {
			continue
		}
		rows, from := m.rowsOf(&sets[i]), 0
		m.sortByNumber(rows)
		for to := 1; to <= len(rows); to++ {
			if to < len(rows) && e.numbers.List[e.of[rows[to]].number]-e.numbers.List[e.of[rows[to-1]].number] <= 1 {
				continue
			}
			if to-from > smallBatch && to-from < len(rows) {
				runs = append(runs, m.setOf(rows[from:to]...))
			}
			from = to
		}
	}
	m.runs = runs
	return runs
}

// allButLast takes from each set the row with the highest number, which may have missed a cut-off.
func (m *Matcher) allButLast(sets []unit) []unit {
	sets = slices.DeleteFunc(sets, func(u unit) bool {
		return u.len() <= smallBatch || slices.ContainsFunc(m.rowsOf(&u), func(id int32) bool { return m.numberOf(id) == none })
	})
	for i := range sets {
		rows := m.rowsOf(&sets[i])
		m.sortByNumber(rows)
		sets[i].to, sets[i].total = sets[i].to-1, sets[i].total.Sub(m.Rows[rows[len(rows)-1]].Amount)
	}
	return sets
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
		enough: func(set, single *unit) bool { return m.isBeyondChance(set, single, window) },
	}
}

// isBeyondChance reports whether a set that fits a row is unlikely to do so by chance.
func (m *Matcher) isBeyondChance(set, single *unit, window limits) bool {
	rows, id := m.rowsOf(set), m.rowsOf(single)[0]
	if set.total.IsZero() || len(rows) <= maxVisits && m.someCancel(rows, set.total) {
		return false
	}
	isRelated := m.affinityOfSet(set, single) == related
	if isRound(set.total) && m.evidence.repeatsAmounts(id, m.Rows[id].Side) {
		usual, byHabit := m.usualLag(set, single)
		return usual && byHabit && isRelated && m.batchesUsually(rows[0]) && !m.hasEqual(id, window)
	}
	switch {
	case len(rows) > smallBatch:
		return isRelated || set.first == set.last || !isRound(set.total)
	case set.first != set.last:
		return isRelated && m.batchesUsually(rows[0])
	}
	return isRelated || !m.hasEqual(id, window) && !slices.ContainsFunc(rows, func(id int32) bool { return m.hasEqual(id, window) })
}

// someCancel reports whether a total could do without some of its rows: two that cancel, or all but one.
func (m *Matcher) someCancel(rows []int32, total decimal.Decimal) bool {
	for _, a := range rows {
		amount := m.Rows[a].Amount
		if len(rows) > 2 && amount.Cmp(total) == 0 {
			return true
		}
		if amount.Sign() == -total.Sign() && !m.sameDate(rows) &&
			slices.ContainsFunc(rows, func(b int32) bool { return amount.Add(m.Rows[b].Amount).IsZero() }) {
			return true
		}
	}
	return false
}

func (m *Matcher) sameDate(rows []int32) bool {
	return !slices.ContainsFunc(rows, func(id int32) bool { return m.Rows[id].Day != m.Rows[rows[0]].Day })
}

func isRound(amount decimal.Decimal) bool { return amount.Round(0).Cmp(amount) == 0 }

// batchesUsually reports whether a row's party has been banked in batches, or little is known of it.
func (m *Matcher) batchesUsually(id int32) bool {
	const leastMatches = 6
	party := m.evidence.of[id].party
	if party == none {
		return true
	}
	r := m.history.records[party][m.Rows[id].Side]
	return r.matches < leastMatches || r.batched > 0
}

// affinityOfSet goes by most of a set's first rows.
func (m *Matcher) affinityOfSet(set, single *unit) affinity {
	const sample = 8
	rows, other := m.rowsOf(set), m.rowsOf(single)[0]
	var counts [3]int // by affinity
	for _, id := range rows[:min(len(rows), sample)] {
		counts[m.affinityOf(id, other)-conflict]++
	}
	conflicts, relations, small := counts[0], counts[related-conflict], len(rows) <= smallBatch
	switch {
	case small && (conflicts > 0 || !m.couldSettle(other, rows)), conflicts == min(len(rows), sample), conflicts > 0 && relations > 0 && set.first != set.last:
		return conflict
	case conflicts == 0 && 3*relations >= 2*min(len(rows), sample):
		return related
	}
	return unknown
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
		case i == maxVisits || m.daysFit(lim, id, other) && !m.vetoed(id, other):
			return true
		}
	}
	return false
}

// runsOfDates returns the sets of all the rows with one key on two or more dates in a row.
func (m *Matcher) runsOfDates(rows []int32, key func(id int32) int32) []unit {
	if !m.plan.Dated {
		return nil
	}
	longest := m.reach(2 * job.DefaultDays).days
	words, _ := m.partition(rows, func(id int32) int32 {
		if m.Rows[id].Day == NoDay {
			return none
		}
		return key(id)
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
