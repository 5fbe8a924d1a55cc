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
	pairs      intern.Values
	pairCounts []int32
	records    [][2]record // for each party, on each side
	// nextAlias links, for each side, the pairs that are aliases of one party.
	nextAlias [][2]int32

	lags [2*maxLag + 1]int32
	// A right row's day less a left row's has hardly ever been outside these.
	earliest, latest int32
}

// A record is the matches of one party on one side.
type record struct {
	matches, partners int32
	firstAlias        int32 // 1 more than a pair's number, or 0
}

func (h *history) reset(parties int) {
	h.studied, h.pairCounts, h.records = 0, h.pairCounts[:0], resize(h.records, parties)
	h.pairs.Reset()
	clear(h.lags[:])
}

func partyPair(left, right int32) uint64 { return uint64(left)<<32 | uint64(right) }

// study adds the matches made since it was last called.
func (m *Matcher) study() {
	h, of := &m.history, m.evidence.of
	for _, match := range m.matches[h.studied:] {
		rows := match.of(m.taken)
		for i, id := range rows {
			// The sides stand one after the other, so the two ends are of different sides.
			left, right := id, rows[len(rows)-1]
			if m.Rows[id].Side == m.Rows[right].Side {
				if i == len(rows)-1 {
					break
				}
				right = rows[0]
			}
			if m.Rows[left].Side == job.Right {
				left, right = right, left
			}
			h.add(of[left].party, of[right].party)
			if a, b := m.Rows[left].Day, m.Rows[right].Day; a != NoDay && b != NoDay {
				h.lags[maxLag+min(max(b-a, -maxLag), maxLag)]++
			}
		}
	}
	h.studied = len(m.matches)
	h.findAliases()
	h.findLags()
}

func (h *history) add(left, right int32) {
	if left == none || right == none {
		return
	}
	pair := h.pairs.Add(partyPair(left, right))
	if int(pair) == len(h.pairCounts) {
		h.pairCounts = append(h.pairCounts, 0)
		h.records[left][job.Left].partners++
		h.records[right][job.Right].partners++
	}
	h.pairCounts[pair]++
	h.records[left][job.Left].matches++
	h.records[right][job.Right].matches++
}

// isAlias reports whether one party of a pair mostly goes with the other, which goes with few.
func (h *history) isAlias(pair int32) bool {
	const share, fewPartners = 3, 6
	key, count := h.pairs.List[pair], h.pairCounts[pair]
	left, right := h.records[key>>32][job.Left], h.records[uint32(key)][job.Right]
	return count*share >= right.matches && left.partners <= fewPartners || count*share >= left.matches && right.partners <= fewPartners
}

func (h *history) findAliases() {
	for i := range h.records {
		h.records[i][job.Left].firstAlias, h.records[i][job.Right].firstAlias = 0, 0
	}
	h.nextAlias = resize(h.nextAlias, len(h.pairCounts))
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

// usualOrder reports whether two units' dates are as far apart, either way, as matches have been.
func (m *Matcher) usualOrder(a, b *unit) bool {
	if !m.plan.Dated {
		return true
	}
	if m.Rows[m.rowsOf(a)[0]].Side == job.Right {
		a, b = b, a
	}
	return b.first-a.last >= m.history.earliest && b.last-a.first <= m.history.latest
}
