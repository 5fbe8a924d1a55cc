package pass

import (
	"math/bits"
	"slices"
)

const (
	// maxSuggestions is the most that any row takes part in.
	maxSuggestions = 3
	// maxNotes leaves a row one possible match to spare, since later passes take some away.
	maxNotes = maxSuggestions + 1
	// maxVisits bounds the units looked at on behalf of one. Past it, the unit has rivals.
	maxVisits = 48
	// contested marks a row that more than one candidate wants.
	contested = 1
)

// rivals holds the candidates of the step that is running, and what is kept of those not made.
type rivals struct {
	// wanted has, for each row, 0, the fingerprint of the one candidate that has it, or contested.
	wanted     []uint64
	marked     []int32
	candidates []candidate

	notes []note
	kept  []int32
}

// A candidate is a match that a step could make. Its spans are in unitBuilder.members.
type candidate struct {
	a, b        span
	fingerprint uint64
	// pairsOff makes one match for each row of a.
	pairsOff bool
}

// A note says that some rows could match others, for a reason. Its spans are in rivals.kept.
type note struct {
	own, other span
	// Where rows are alike, any one of them would do.
	ownAlike, otherAlike bool
	reason               Reason
}

func (r *rivals) reset(rows int) {
	r.wanted, r.notes, r.kept = resize(r.wanted, rows), r.notes[:0], r.kept[:0]
}

func (r *rivals) want(rows []int32, fingerprint uint64) {
	for _, id := range rows {
		switch r.wanted[id] {
		case 0:
			r.wanted[id], r.marked = fingerprint, append(r.marked, id)
		case fingerprint:
		default:
			r.wanted[id] = contested
		}
	}
}

// fingerprint identifies a set of rows, so that a match found in two ways is not its own rival.
func fingerprint(a, b []int32) (sum uint64) {
	for _, rows := range [...][]int32{a, b} {
		for _, id := range rows {
			x := uint64(id+1) * 0x9e3779b97f4a7c15
			high, low := bits.Mul64(x^x>>32, x^0xd6e8feb86659fd93)
			sum += high ^ low
		}
	}
	return sum | 2
}

// propose adds a candidate to the step.
func (m *Matcher) propose(a, b *unit) {
	rowsA, rowsB := m.rowsOf(a), m.rowsOf(b)
	c := candidate{a.span, b.span, fingerprint(rowsA, rowsB), a.alike && b.alike}
	m.rivals.want(rowsA, c.fingerprint)
	m.rivals.want(rowsB, c.fingerprint)
	m.rivals.candidates = append(m.rivals.candidates, c)
}

// settle ends a step: it makes the candidates that have no rival, and returns how many.
func (m *Matcher) settle() (count int) {
	r := &m.rivals
	for _, c := range r.candidates {
		a, b := c.a.of(m.units.members), c.b.of(m.units.members)
		rivalled := func(id int32) bool { return r.wanted[id] != c.fingerprint }
		switch {
		case m.Rows[a[0]].matched: // it was proposed twice
			continue
		case slices.ContainsFunc(a, rivalled) || slices.ContainsFunc(b, rivalled):
			m.noteBoth(&unit{span: c.a, alike: c.pairsOff}, &unit{span: c.b, alike: c.pairsOff}, Ambiguous)
			continue
		case c.pairsOff && len(a) > 1:
			m.pairOff(a, b)
		default:
			m.match(a, b)
		}
		count++
	}
	for _, id := range r.marked {
		r.wanted[id] = 0
	}
	r.marked, r.candidates = r.marked[:0], r.candidates[:0]
	if m.units.reset(); count > 0 {
		m.dropMatched()
	}
	return count
}

// pairOff matches as many alike rows of each side one to one, in input order.
func (m *Matcher) pairOff(a, b []int32) {
	inInputOrder := func(x, y int32) int { return int(m.Rows[x].Index - m.Rows[y].Index) }
	slices.SortFunc(a, inInputOrder)
	slices.SortFunc(b, inInputOrder)
	for i := range a {
		m.match(a[i:i+1], b[i:i+1])
	}
}

// A search says which units of the two sides fit.
type search struct {
	// limits bound the search for rivals.
	limits
	// possible, if set, rules some pairs out, so that they are not even rivals.
	possible func(a, b *unit) bool
	// enough, if set, must hold of a pair that has no rival for it to be proposed.
	enough func(a, b *unit) bool
	// silent notes no rivals, since a later step will meet them again.
	silent bool
}

// pair proposes the units of two sorted lists that fit each other and nothing else. Rows that fit
// in any other way are contested.
func (m *Matcher) pair(as, bs []unit, s search) {
	if len(as) == 0 || len(bs) == 0 || !m.countFits(as, bs, s) {
		return
	}
	if len(as) == 1 && len(bs) == 1 {
		bs[0].fits, bs[0].partner = 1, 0
	} else {
		m.countFits(bs, as, s.reversed())
	}
	unsettled := false
	for i := range as {
		a := &as[i]
		if a.fits == 1 && bs[a.partner].fits == 1 && countsAgree(a, &bs[a.partner]) {
			b := &bs[a.partner]
			if a.fits, b.fits = 0, 0; s.enough == nil || s.enough(a, b) {
				m.propose(a, b)
			}
		}
		unsettled = unsettled || a.fits > 0
	}
	if unsettled {
		m.contest(as, bs, s)
		m.contest(bs, as, s.reversed())
	}
}

func (s search) reversed() search {
	if possible := s.possible; possible != nil {
		s.possible = func(b, a *unit) bool { return possible(a, b) }
	}
	return s
}

// countsAgree reports whether two units make matches that leave none of their rows over.
func countsAgree(a, b *unit) bool {
	if a.alike && b.alike {
		return a.len() == b.len()
	}
	return (!a.alike || a.len() == 1) && (!b.alike || b.len() == 1)
}

// countFits counts up to two fits for each query, and reports whether there is any.
func (m *Matcher) countFits(queries, targets []unit, s search) (found bool) {
	current, visits := 0, 0
	for q := range queries {
		queries[q].fits = 0
	}
	m.sweep(queries, targets, s.limits, func(q, t int) bool {
		if q != current {
			current, visits = q, 0
		}
		u := &queries[q]
		if visits++; visits > maxVisits {
			u.fits = 2
		} else if s.possible == nil || s.possible(u, &targets[t]) {
			u.fits, u.partner = u.fits+1, int32(t)
		}
		found = found || u.fits > 0
		return u.fits < 2
	})
	return found
}

// contest marks the queries that fit but were not proposed, and notes what they fit.
func (m *Matcher) contest(queries, targets []unit, s search) {
	for q := range queries {
		if queries[q].fits > 0 {
			m.rivals.want(m.rowsOf(&queries[q]), contested)
		}
	}
	if s.silent {
		return
	}
	current, visits := 0, 0
	m.sweep(queries, targets, s.limits, func(q, t int) bool {
		u := &queries[q]
		if u.fits == 0 {
			return false
		}
		if q != current {
			current, visits = q, 0
		}
		if visits++; s.possible == nil || s.possible(u, &targets[t]) {
			return m.note(u, &targets[t], Ambiguous)
		}
		return visits < maxVisits
	})
}

// note keeps a possible match for the reasons of own's rows, and reports whether they have room
// for another.
func (m *Matcher) note(own, other *unit, reason Reason) (more bool) {
	room := false
	for _, id := range m.rowsOf(own) {
		if r := &m.Rows[id]; r.notes < maxNotes {
			r.notes++
			room, more = true, more || r.notes < maxNotes
		}
	}
	if room {
		m.rivals.notes = append(m.rivals.notes, note{m.keep(own), m.keep(other), own.alike, other.alike, reason})
	}
	return more
}

func (m *Matcher) noteBoth(a, b *unit, reason Reason) {
	m.note(a, b, reason)
	m.note(b, a, reason)
}

// keep copies a unit's rows, once, to where they outlast the step.
func (m *Matcher) keep(u *unit) span {
	if u.kept == 0 {
		u.kept = 1 + extend(&m.rivals.kept, m.rowsOf(u)...).from
	}
	return span{u.kept - 1, u.kept - 1 + int32(u.len())}
}

// forgetNotes drops all but the first n notes.
func (m *Matcher) forgetNotes(n int) {
	r := &m.rivals
	for _, dropped := range r.notes[n:] {
		for _, id := range dropped.own.of(r.kept) {
			m.Rows[id].notes = 0
		}
	}
	end := int32(0)
	for _, kept := range r.notes[:n] {
		end = max(end, kept.own.to, kept.other.to)
	}
	r.notes, r.kept = r.notes[:n], r.kept[:end]
}
