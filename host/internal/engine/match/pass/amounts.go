package pass

import "github.com/tieout/tieout/host/internal/job"

// findRecurringAmounts looks at each side's rows of one amount together.
func (m *Matcher) findRecurringAmounts() {
	e := &m.evidence
	e.times = resize(e.times, len(e.names.parties)+m.words.references.Len())
	left := int32(0) // the first left row whose amount is not below the current one
	for from, to := int32(0), int32(0); int(from) < len(m.Rows); from = to {
		first := &m.Rows[from]
		for to = from + 1; int(to) < len(m.Rows) && m.Rows[to].Side == first.Side && m.Rows[to].Amount.Cmp(first.Amount) == 0; {
			to++
		}
		if from == e.rows[job.Left] {
			left = 0
		}
		if e.of[from].peers = 1; to-from == 1 {
			continue
		}
		for left < e.rows[job.Left] && m.Rows[left].Amount.Cmp(first.Amount) < 0 {
			left++
		}
		m.countPeers(span{from, to}, left)
	}
}

// countPeers counts how often a party or a reference has one amount, which a left row stands for.
func (m *Matcher) countPeers(same span, amount int32) {
	const leastTimes, share = 3, 3
	e, side := &m.evidence, m.Rows[same.from].Side
	byParty, byReference := e.times[:len(e.names.parties)], e.times[len(e.names.parties):]
	count := func(step int32) {
		for id := same.from; id < same.to; id++ {
			if party := e.of[id].party; party != none {
				byParty[party] += step
			}
			if reference := m.Rows[id].reference; reference != none {
				byReference[reference] += step
			}
		}
	}
	count(1)
	for id := same.from; id < same.to; id++ {
		c, reference := &e.of[id], m.Rows[id].reference
		c.peers, c.amount, c.recurs = int32(same.len()), amount, reference != none && byReference[reference] >= leastTimes
		if c.party != none && byParty[c.party] > 1 {
			p := &e.names.parties[c.party]
			p.repeats[side]++
			c.recurs = c.recurs || byParty[c.party] >= leastTimes && byParty[c.party]*share >= p.rows[side]
		}
	}
	count(-1)
}

// repeatsAmounts reports whether a row's party has so few different amounts that any of them says little.
func (e *evidence) repeatsAmounts(id int32, side uint8) bool {
	const leastRows, share = 10, 12
	if e.of[id].party == none {
		return e.of[id].peers > 2
	}
	p := &e.names.parties[e.of[id].party]
	return p.rows[side] >= leastRows && p.repeats[side]*share >= p.rows[side]
}

// isUncommon reports whether a row's amount is the only one of its kind among many rows.
func (m *Matcher) isUncommon(id int32) bool {
	const enoughRows = 100
	return m.evidence.of[id].peers == 1 && len(m.Rows) >= enoughRows
}
