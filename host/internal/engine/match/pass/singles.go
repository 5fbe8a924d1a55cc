package pass

import (
	"github.com/tieout/tieout/host/internal/job"
)

// byNumber is the mention pass for numbers that have lost their prefixes. Then it pairs equal
// amounts that quote one number, wherever it stands.
func (m *Matcher) byNumber() {
	lim := m.reach(2 * quarterDays)
	m.byQuotation(m.open, lim, m.numberOf, m.documentNumbersOf)
	m.settle()
	m.findRowsNamingSeveral()
	of := m.evidence.of
	m.pairSharing(m.documentNumbersOf, search{limits: m.reach(quarterDays), enough: func(a, b *unit) bool {
		return !of[m.rowsOf(a)[0]].namesSeveral && !of[m.rowsOf(b)[0]].namesSeveral
	}})
}

// byName pairs equal amounts that share a name or a recurring reference. Where a row has several
// such partners, the nearest dates go first.
func (m *Matcher) byName() {
	m.study()
	of := m.evidence.of
	inOrder := func(a, b *unit) bool { return m.usualOrder(a, b) && m.noVeto(a, b) }
	window, near, month := m.reach(job.DefaultDays), m.reach(2*job.DefaultDays), m.reach(monthDays)
	far := search{limits: m.reach(2 * monthDays), possible: m.plausible(near), enough: func(a, b *unit) bool {
		x, y := m.rowsOf(a)[0], m.rowsOf(b)[0]
		switch {
		case m.isUncommon(x) && m.isUncommon(y):
			return true
		case of[x].recurs || of[y].recurs:
			return m.usualOrder(a, b) && (window.daysFit(a, b) || near.daysFit(a, b) && m.affinityOf(x, y) == related)
		}
		return month.daysFit(a, b) && (m.usualOrder(a, b) || of[x].peers == 1 || of[y].peers == 1)
	}}
	first := far
	first.silent = true
	m.pairSharing(m.namesOf, first,
		search{limits: m.within(nearDays), possible: inOrder, silent: true},
		search{limits: m.within(job.DefaultDays), possible: inOrder, silent: true}, far)
}

// namesOf lists what ties a row to a few of the other side's: its names, its party's aliases, its
// reference and its numbers.
func (m *Matcher) namesOf(id int32, keys []int32) []int32 {
	const name, alias, reference, number, recurring, kinds = 0, 1, 2, 3, 4, 5
	e, h, side := &m.evidence, &m.history, m.Rows[id].Side
	keys = m.numbersOf(id, keys)
	for i := range keys {
		keys[i] = keys[i]*kinds + number
	}
	if key := m.Rows[id].reference; key != none && e.of[id].number == none {
		keys = append(keys, key*kinds+reference)
	}
	if e.of[id].recurs {
		keys = append(keys, e.of[id].amount*kinds+recurring)
	}
	if e.of[id].party == none {
		return keys
	}
	p := &e.names.parties[e.of[id].party]
	for _, word := range p.words.of(e.names.words) {
		if use := &e.names.uses[word]; use.rare && !use.broad {
			keys = append(keys, word*kinds+name)
		}
	}
	for pair := h.records[e.of[id].party][side].firstAlias - 1; pair != none; pair = h.nextAlias[pair][side] - 1 {
		left, right := int32(h.pairs.List[pair]>>32), int32(h.pairs.List[pair])
		if rows := [2]int32{e.names.parties[left].rows[job.Left], e.names.parties[right].rows[job.Right]}; !isBroad(rows, e.rows) {
			keys = append(keys, pair*kinds+alias)
		}
	}
	return keys
}

// byLoneAmount pairs equal amounts within the window, if nothing speaks against it and no other row
// has that amount within a month.
func (m *Matcher) byLoneAmount() {
	m.study()
	window, of := m.reach(job.DefaultDays), m.evidence.of
	rows := m.withEqual()
	m.pair(m.alikeUnits(rows[job.Left]), m.alikeUnits(rows[job.Right]), search{
		limits: m.reach(monthDays), possible: m.plausible(window),
		enough: func(a, b *unit) bool {
			left, right := m.rowsOf(a)[0], m.rowsOf(b)[0]
			if int(of[left].peers) <= a.len()+1 && int(of[right].peers) <= b.len()+1 {
				return window.daysFit(a, b)
			}
			// A common amount needs the usual order too, and no party that is known to go with others.
			return window.daysFit(a, b) && m.usualOrder(a, b) && (m.affinityOf(left, right) == related || !m.hasPartner(left) && !m.hasPartner(right))
		},
	})
	m.settle()
}

// plausible returns the test that two rows must pass to be so much as rivals. Within some days,
// they need not come in the usual order.
func (m *Matcher) plausible(near limits) func(a, b *unit) bool {
	return func(a, b *unit) bool {
		usual, byHabit := m.usualLag(a, b)
		return (usual || !byHabit && near.daysFit(a, b)) && m.noVeto(a, b)
	}
}

// pairSharing matches single rows that share a key, by one search after another.
func (m *Matcher) pairSharing(keys keyLister, searches ...search) {
	shared := m.shareKeys(m.withEqual(), keys)
	for _, s := range searches {
		m.words.seen.Reset()
		for rows := range shared {
			// Rows that share one key mostly share several.
			seen := len(m.words.seen.List)
			if m.words.seen.Add(fingerprint(rows[job.Left], rows[job.Right])); len(m.words.seen.List) > seen {
				m.pair(m.alikeUnits(rows[job.Left]), m.alikeUnits(rows[job.Right]), s)
			}
		}
		m.settle()
	}
}

// withEqual returns the open rows whose amount fits some open row's of the other side.
func (m *Matcher) withEqual() sides {
	lim := limits{tolerance: m.plan.Tolerance}
	for side, rows := range m.open {
		equal, others := m.equal[side][:0], m.open[1-side]
		for _, id := range rows {
			amount := m.Rows[id].Amount
			for len(others) > 0 && m.Rows[others[0]].Amount.Cmp(amount) < 0 && !lim.amountsFit(amount, m.Rows[others[0]].Amount) {
				others = others[1:]
			}
			if len(others) > 0 && lim.amountsFit(amount, m.Rows[others[0]].Amount) {
				equal = append(equal, id)
			}
		}
		m.equal[side] = equal
	}
	return m.equal
}
