package pass

import (
	"github.com/tieout/tieout/host/internal/engine/match/intern"
	"github.com/tieout/tieout/host/internal/job"
)

// maxLag bounds the days between two rows that a history tells apart.
const maxLag = 64

// history is what a group's matches so far say about the rest: which texts go together, and which
// side's dates come first.
type history struct {
	// studied counts the matches that are in it.
	studied int
	// pairs numbers a left and a right party that were matched.
	pairs   intern.Values
	habits  []habit
	records [][2]record // for each party, on each side
	// nextAlias links, for each side, the pairs that are aliases of one party.
	nextAlias [][2]int32

	lags [2*maxLag + 1]int32
	// A right row's day less a left row's has hardly ever been outside these.
	earliest, latest int32
}

// A habit is the matches of one pair of parties.
type habit struct {
	rows, matches int32
	// earliest and latest bound a match's lag.
	earliest, latest int32
}

// A record is the matches of one party on one side.
type record struct {
	matches, partners int32
	// batched counts its rows that shared their side of a match.
	batched    int32
	firstAlias int32 // 1 more than a pair's number, or 0
}

func (h *history) reset(parties int) {
	h.studied, h.habits, h.records = 0, h.habits[:0], resize(h.records, parties)
	h.pairs.Reset()
	clear(h.lags[:])
}

func partyPair(left, right int32) uint64 { return uint64(left)<<32 | uint64(right) }

// study adds the matches made since it was last called.
func (m *Matcher) study() {
	h, of := &m.history, m.evidence.of
	if h.studied == len(m.matches) && h.studied > 0 {
		return
	}
	for _, match := range m.matches[h.studied:] {
		rows := match.of(m.taken)
		var ends [2]int32 // the last row of each side
		days := [2]unit{noUnit(), noUnit()}
		for _, id := range rows {
			r := &m.Rows[id]
			ends[r.Side], days[r.Side].first, days[r.Side].last = id, min(days[r.Side].first, r.Day), max(days[r.Side].last, r.Day)
		}
		lag := lagOf(&days[job.Left], &days[job.Right])
		if max(days[job.Left].last, days[job.Right].last) != NoDay {
			h.lags[maxLag+min(max(lag, -maxLag), maxLag)]++
		}
		if pair := h.add(of[ends[job.Left]].party, of[ends[job.Right]].party); pair != none {
			habit := &h.habits[pair]
			habit.matches, habit.earliest, habit.latest = habit.matches+1, min(habit.earliest, lag), max(habit.latest, lag)
		}
		for _, id := range rows {
			if pair := ends; id != pair[m.Rows[id].Side] {
				if pair[m.Rows[id].Side] = id; of[id].party != none {
					h.records[of[id].party][m.Rows[id].Side].batched++
				}
				h.add(of[pair[job.Left]].party, of[pair[job.Right]].party)
			}
		}
	}
	h.studied = len(m.matches)
	h.findAliases()
	h.findLags()
}

// lagOf returns the days from the last of some left rows to the last of some right rows.
func lagOf(left, right *unit) int32 { return right.last - left.last }

func (h *history) add(left, right int32) (pair int32) {
	if left == none || right == none {
		return none
	}
	pair = h.pairs.Add(partyPair(left, right))
	if int(pair) == len(h.habits) {
		h.habits = append(h.habits, habit{earliest: NoDay, latest: -NoDay})
		h.records[left][job.Left].partners++
		h.records[right][job.Right].partners++
	}
	h.habits[pair].rows++
	h.records[left][job.Left].matches++
	h.records[right][job.Right].matches++
	return pair
}

// isAlias reports whether one party of a pair mostly goes with the other, which goes with few.
func (h *history) isAlias(pair int32) bool {
	const share, fewPartners = 3, 6
	key, count := h.pairs.List[pair], h.habits[pair].rows
	left, right := h.records[key>>32][job.Left], h.records[uint32(key)][job.Right]
	return count*share >= right.matches && left.partners <= fewPartners || count*share >= left.matches && right.partners <= fewPartners
}

func (h *history) findAliases() {
	for i := range h.records {
		h.records[i][job.Left].firstAlias, h.records[i][job.Right].firstAlias = 0, 0
	}
	h.nextAlias = resize(h.nextAlias, len(h.habits))
	for pair, key := range h.pairs.List {
		if h.isAlias(int32(pair)) {
			for side, party := range [2]uint64{key >> 32, uint64(uint32(key))} {
				r := &h.records[party][side]
				h.nextAlias[pair][side], r.firstAlias = r.firstAlias, int32(pair+1)
			}
		}
	}
}

func (h *history) findLags() {
	const leastMatches, outliers = 50, 100 // one in so many
	total := int32(0)
	for _, count := range h.lags {
		total += count
	}
	h.earliest, h.latest = -NoDay, NoDay
	if total < leastMatches {
		return
	}
	below := int32(0)
	for i, count := range h.lags {
		lag := int32(i - maxLag)
		if lag <= 0 && below <= total/outliers {
			h.earliest = lag
		}
		if below += count; lag >= 0 && h.latest == NoDay && total-below <= total/outliers {
			h.latest = lag
		}
	}
	// Only a short side has an edge. The long one just thins out.
	early, late := -h.earliest, h.latest
	if early > job.DefaultDays || early >= late {
		h.earliest = -NoDay
	}
	if late > job.DefaultDays || late >= early {
		h.latest = NoDay
	}
}

// compare relates two parties that are aliases, and finds them in conflict if they have never been
// matched though one has kept to few partners over many matches.
func (h *history) compare(left, right int32) affinity {
	const manyMatches, fewPartners = 10, 2
	if pair := h.pairs.Find(partyPair(left, right)); pair != none {
		if h.isAlias(pair) {
			return related
		}
		return unknown
	}
	l, r := h.records[left][job.Left], h.records[right][job.Right]
	settled := func(a record) bool { return a.partners <= fewPartners && a.matches >= manyMatches }
	exclusive := func(a record) bool { return a.partners == 1 && a.matches >= 2 }
	if settled(l) || settled(r) || exclusive(l) && exclusive(r) {
		return conflict
	}
	return unknown
}

// usualLag reports whether two units' dates are as far apart as those of matches have been, and
// whether that is known from their own parties' habit.
func (m *Matcher) usualLag(a, b *unit) (usual, byHabit bool) {
	const leastMatches, manyMatches = 6, 16
	if !m.plan.Dated {
		return true, false
	}
	x, y := m.rowsOf(a)[0], m.rowsOf(b)[0]
	if x > y {
		a, b, x, y = b, a, y, x
	}
	h, of, lag := &m.history, m.evidence.of, lagOf(a, b)
	usual = lag >= h.earliest && lag <= h.latest
	if of[x].party == none || of[y].party == none {
		return usual, false
	}
	if pair := h.pairs.Find(partyPair(of[x].party, of[y].party)); pair != none {
		if habit := h.habits[pair]; habit.matches >= leastMatches && habit.latest-habit.earliest <= job.DefaultDays {
			slack := int32(2) // a weekend
			if habit.matches >= manyMatches {
				slack = 0
			}
			return usual && lag >= habit.earliest-slack && lag <= habit.latest+2, true
		}
	}
	return usual, false
}

func (m *Matcher) usualOrder(a, b *unit) bool {
	usual, _ := m.usualLag(a, b)
	return usual
}

// hasPartner reports whether a row's party has been matched several times, and always with one other.
func (m *Matcher) hasPartner(id int32) bool {
	party := m.evidence.of[id].party
	if party == none {
		return false
	}
	r := m.history.records[party][m.Rows[id].Side]
	return r.matches >= 2 && r.partners <= 2
}
