package pass

import (
	"slices"
)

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
	rulesOut := func(x, y int32) bool {
		return m.evidence.of[x].namesSeveral || m.isClaimed(y, x) || m.namesAnother(x, y, affinity == related)
	}
	return affinity == conflict || rulesOut(a, b) || rulesOut(b, a)
}

// noVeto reports whether any row of a unit of alike rows could go with any of another.
func (m *Matcher) noVeto(a, b *unit) bool {
	as, bs := m.rowsOf(a), m.rowsOf(b)
	return len(as)*len(bs) > maxVisits || slices.ContainsFunc(as, func(x int32) bool {
		return slices.ContainsFunc(bs, func(y int32) bool { return !m.vetoed(x, y) })
	})
}

// namesAnother reports whether one row quotes a document's number, and another row is a document
// with a different one. If all else agrees, a slip of the keys is no difference.
func (m *Matcher) namesAnother(quoting, document int32, related bool) bool {
	e := &m.evidence
	q, d := &e.of[quoting], &e.of[document]
	if !q.namesDocument || d.series == none || !e.series[d.series].quotable || !d.namesDocument && e.numberRows[d.number][m.Rows[document].Side] > 1 {
		return false
	}
	uncommon := m.isUncommon(quoting) && m.isUncommon(document)
	for _, number := range q.numbers.of(e.quoted) {
		a, b := e.numbers.List[d.number], e.numbers.List[number]
		nextDocument := a/10 == b/10
		if number == d.number || (uncommon || related && !nextDocument) && isSlip(max(a, b), min(a, b)) {
			return false
		}
	}
	return true
}

// isClaimed reports whether a document's number is quoted by some other row than the one at hand.
func (m *Matcher) isClaimed(document, by int32) bool {
	e := &m.evidence
	d, side := &e.of[document], m.Rows[document].Side
	if d.series == none || !e.series[d.series].quotable || m.isUncommon(document) && m.isUncommon(by) {
		return false
	}
	rows := e.numberRows[d.number]
	return rows[side] == 1 && rows[1-side] > 0 && !slices.Contains(e.of[by].numbers.of(e.quoted), d.number)
}

// isSlip reports whether one number could be typed for a greater or equal one, or the other way
// round: with two digits swapped, one wrong or left out, or the end cut off.
func isSlip(a, b uint64) bool {
	if a/100 == b {
		return true
	}
	for ; a > 0; a, b = a/10, b/10 {
		if a%10 != b%10 {
			swapped := a/100 == b/100 && a%10 == b/10%10 && a/10%10 == b%10
			return swapped || a/10 == b || a/10 == b/10
		}
	}
	return false
}

func (m *Matcher) findRowsNamingSeveral() {
	e := &m.evidence
	for side, rows := range m.open {
		e.isOpen = resize(e.isOpen, len(e.numberRows))
		for _, id := range m.open[1-side] {
			if number := e.of[id].number; number != none && e.numberRows[number][1-side] == 1 {
				e.isOpen[number] = true
			}
		}
		for _, id := range rows {
			named := 0
			for _, number := range e.of[id].numbers.of(e.quoted) {
				if e.isOpen[number] && e.numberRows[number][side] == 1 {
					named++
				}
			}
			e.of[id].namesSeveral = named > 1
		}
	}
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
