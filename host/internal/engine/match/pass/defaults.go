package pass

import (
	"context"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// The default passes, in order.
const (
	referencePass = iota
	mentionPass
	numberPass
	namePass
	batchPass
	combinationPass
	amountPass
)

func defaultNames() []string {
	return []string{job.ByReference, job.ByMention, "number", "name", job.ByBatch, job.ByCombination, job.ByAmount}
}

// How far the default passes reach, unless the user gives the days.
const (
	nearDays    = 2
	monthDays   = 30
	quarterDays = 92
	// maxRounds bounds how often the later passes run, each time on fewer rows and knowing more.
	maxRounds = 3
	// Another round follows one that matched over one in leastGain of the open rows.
	leastGain = 8
)

// reach returns the limits of a default pass: the days that the user gave, or else its own.
func (m *Matcher) reach(days int) limits {
	return limits{m.plan.window(job.Window{Given: !m.plan.Window.Given, Days: days}), m.plan.Tolerance}
}

// within is reach for a step that keeps to its own days if those are fewer.
func (m *Matcher) within(days int) limits {
	lim := m.reach(days)
	lim.days = min(lim.days, int32(days))
	return lim
}

func (m *Matcher) runDefaults(ctx context.Context) {
	running := func(pass int32) bool {
		m.pass = pass
		return m.open.bothHaveRows() && ctx.Err() == nil
	}
	anyDate := limits{anyDays, m.plan.Tolerance}
	if running(referencePass) {
		m.byReference(m.open, anyDate, true)
		m.settle()
		m.dropMatched()
	}
	if running(mentionPass) {
		m.byQuotation(m.open, anyDate, m.referenceOf, m.mentionedAnywhere)
		m.settle()
	}
	if !running(numberPass) {
		return
	}
	m.gatherEvidence()
	m.byNumber()
	m.findDocumentNumbers()
	m.history.reset(len(m.evidence.names.parties))
	notes := len(m.rivals.notes)
	if running(namePass) {
		m.byName()
	}
	if running(batchPass) {
		m.byLikelyBatches(smallBatch + 1) // these teach what the small ones are judged by
	}
	for range maxRounds {
		before := len(m.open[job.Left]) + len(m.open[job.Right])
		m.forgetNotes(notes)
		if running(namePass) {
			m.byName()
		}
		if running(batchPass) {
			m.byLikelyBatches(2)
		}
		if running(combinationPass) {
			m.byRelatedCombination(ctx)
		}
		if running(amountPass) {
			m.byLoneAmount()
		}
		if matched := before - len(m.open[job.Left]) - len(m.open[job.Right]); matched*leastGain <= before {
			return
		}
	}
}

// byNumber is the mention pass for numbers that have lost their prefixes. Then it pairs equal
// amounts that quote one number, wherever it stands.
func (m *Matcher) byNumber() {
	lim := m.reach(2 * quarterDays)
	m.byQuotation(m.open, lim, m.numberOf, m.documentNumbersOf)
	m.settle()
	namesSeveral := func(u *unit) bool { // such a row is not taken for one of them
		m.indexes = m.mentionedAnywhere(m.rowsOf(u)[0], m.indexes[:0])
		return len(m.indexes) > 1
	}
	m.pairSharing(m.documentNumbersOf, search{limits: m.reach(quarterDays), enough: func(a, b *unit) bool {
		return !namesSeveral(a) && !namesSeveral(b)
	}})
}

// pairSharing matches single rows that share a key, by one search after another.
func (m *Matcher) pairSharing(keys keyLister, searches ...search) {
	shared := m.shareKeys(m.withEqual(m.reach(0)), keys)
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
func (m *Matcher) withEqual(lim limits) sides {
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

// byName pairs equal amounts that share a name or a recurring reference. Where a row has several
// such partners, the nearest dates go first.
func (m *Matcher) byName() {
	m.study()
	of := m.evidence.of
	inOrder := func(a, b *unit) bool { return m.usualOrder(a, b) && m.noVeto(a, b) }
	near, month := m.reach(2*job.DefaultDays), m.reach(monthDays)
	far := search{limits: m.reach(2 * monthDays), possible: m.plausible(near), enough: func(a, b *unit) bool {
		x, y := m.rowsOf(a)[0], m.rowsOf(b)[0]
		switch {
		case m.isUncommon(x) && m.isUncommon(y):
			return true
		case of[x].recurs || of[y].recurs:
			return near.daysFit(a, b) && m.usualOrder(a, b)
		}
		return month.daysFit(a, b) && (m.usualOrder(a, b) || of[x].peers == 1 || of[y].peers == 1)
	}}
	first := far
	first.silent = true
	m.pairSharing(m.namesOf, first,
		search{limits: m.within(nearDays), possible: inOrder, silent: true},
		search{limits: m.within(job.DefaultDays), possible: inOrder, silent: true}, far)
}

// byLoneAmount pairs equal amounts within the window, if nothing speaks against it and no other row
// has that amount within a month.
func (m *Matcher) byLoneAmount() {
	m.study()
	window, of := m.reach(job.DefaultDays), m.evidence.of
	rows := m.withEqual(window)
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

// affinityOf weighs the texts of two rows of different sides.
func (m *Matcher) affinityOf(a, b int32) affinity {
	left, right := m.evidence.of[min(a, b)].party, m.evidence.of[max(a, b)].party
	if left == none || right == none {
		return unknown
	}
	byName, byHistory := m.evidence.names.compare(left, right), m.history.compare(left, right)
	switch {
	case byName == related || byHistory == related:
		return related
	case byName == conflict || byHistory == conflict:
		return conflict
	}
	return unknown
}

// vetoed reports whether two rows of different sides speak of different parties or documents.
func (m *Matcher) vetoed(a, b int32) bool {
	affinity := m.affinityOf(a, b)
	return affinity == conflict || m.isClaimed(a, b) || m.isClaimed(b, a) || m.namesAnother(a, b, affinity == related) || m.namesAnother(b, a, affinity == related)
}

// noVeto reports whether any row of a unit of alike rows could go with any of another.
func (m *Matcher) noVeto(a, b *unit) bool {
	as, bs := m.rowsOf(a), m.rowsOf(b)
	return len(as)*len(bs) > maxVisits || slices.ContainsFunc(as, func(x int32) bool {
		return slices.ContainsFunc(bs, func(y int32) bool { return !m.vetoed(x, y) })
	})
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
				target := unit{first: m.Rows[id].Day, last: m.Rows[id].Day}
				pool = slices.DeleteFunc(append(pool[:0], rows[1-side]...), func(other int32) bool {
					return !lim.daysFit(&target, &unit{first: m.Rows[other].Day, last: m.Rows[other].Day}) || m.affinityOf(id, other) == conflict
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

// couldSettle reports whether a row could go with a set: not if they quote other documents, nor if
// some of the set cancel.
func (m *Matcher) couldSettle(id int32, set []int32) bool {
	for i, a := range set {
		if m.namesAnother(a, id, true) || slices.ContainsFunc(set[:i], func(b int32) bool { return m.Rows[a].Amount.Add(m.Rows[b].Amount).IsZero() }) {
			return false
		}
	}
	return slices.ContainsFunc(set, func(other int32) bool { return !m.namesAnother(id, other, true) })
}

// hasAllQuoted reports whether a set has every row of a pool whose number another row quotes.
func (m *Matcher) hasAllQuoted(id int32, set, pool []int32) bool {
	e := &m.evidence
	quoted := e.of[id].numbers.of(e.quoted)
	return !slices.ContainsFunc(pool, func(other int32) bool {
		number := e.of[other].number
		return slices.Contains(quoted, number) && e.numberRows[number][m.Rows[other].Side] == 1 && !slices.Contains(set, other)
	})
}
