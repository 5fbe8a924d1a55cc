package pass

import (
	"iter"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// A Reason says why a row is open. Of those that hold, the least counts.
type Reason uint8

// The reasons.
const (
	Ambiguous Reason = iota
	OppositeSign
	AmountDiffers
	OutsideWindow
	NoCandidate
)

func (r Reason) String() string {
	return [...]string{"ambiguous", "opposite_sign", "amount_differs", "outside_window", "no_candidate"}[r]
}

// reasons holds what is said about the open rows of a group.
type reasons struct {
	of          []Reason
	suggestions []suggestion
	rows        []int32
	// within has, for each row, 1 more than the number of each suggestion that it is in.
	within [][maxSuggestions]int32
	// stillOpen remembers, by where they start, whether large sets are wholly open.
	stillOpen map[int32]bool
	withBlank sides
}

type suggestion struct {
	span
	reason Reason
}

// Open yields the index of each open row, and its reason.
func (m *Matcher) Open() iter.Seq2[int32, Reason] {
	return func(yield func(int32, Reason) bool) {
		for id := range m.Rows {
			if r := &m.Rows[id]; !r.matched && !yield(r.Index, m.reasons.of[id]) {
				return
			}
		}
	}
}

// Suggestions yields why each possible match was not made, and the ascending indexes of its rows.
func (m *Matcher) Suggestions() iter.Seq2[Reason, []int32] {
	return func(yield func(Reason, []int32) bool) {
		for _, s := range m.reasons.suggestions {
			if !yield(s.reason, m.indexesOf(s.of(m.reasons.rows))) {
				return
			}
		}
	}
}

func (m *Matcher) findReasons() {
	r := &m.reasons
	r.of, r.suggestions, r.rows, r.stillOpen = resize(r.of, len(m.Rows)), r.suggestions[:0], r.rows[:0], nil
	r.withBlank = sides{r.withBlank[job.Left][:0], r.withBlank[job.Right][:0]}
	for id := range m.Rows {
		if row := &m.Rows[id]; !row.matched {
			r.of[id], r.withBlank[row.Side] = NoCandidate, append(r.withBlank[row.Side], int32(id))
		}
	}
	if !r.withBlank.bothHaveRows() {
		return
	}
	r.within = resize(r.within, len(m.Rows))
	lim := limits{m.plan.window(job.Window{}), m.plan.Tolerance}
	for id := range m.Rows {
		m.Rows[id].hadRivals = m.Rows[id].notes > 0 || len(m.plan.Declared) == 0
	}
	m.applyNotes()
	// The rivals noted for a row may have been matched since, while others that were not remain.
	// The default passes have looked at every amount that fits, so one that is left had evidence against it.
	m.noteFits(lim, false, func(a, b *unit) Reason { return reasonIf(Ambiguous, m.Rows[m.rowsOf(a)[0]].hadRivals) })
	m.applyNotes()

	m.noteFits(lim, true, func(a, b *unit) Reason { return reasonIf(OppositeSign, a.total.Sign()*b.total.Sign() > 0) })
	m.noteRelated(OppositeSign, lim)
	m.applyNotes()
	m.noteRelated(AmountDiffers, lim)
	m.applyNotes()
	for _, days := range []int32{lim.days + monthDays, anyDays} { // nearer dates first
		if lim.days != anyDays {
			m.noteFits(limits{days, lim.tolerance}, false, func(a, b *unit) Reason { return reasonIf(OutsideWindow, !lim.daysFit(a, b)) })
		}
	}
	m.applyNotes()
}

func reasonIf(reason Reason, holds bool) Reason {
	if holds {
		return reason
	}
	return NoCandidate
}

// noteFits notes, for the rows that lack a reason, the open rows whose amounts fit theirs or, with
// negated set, the negation of theirs.
func (m *Matcher) noteFits(lim limits, negated bool, reason func(a, b *unit) Reason) {
	for side := range m.open {
		queries := slices.DeleteFunc(m.alikeUnits(m.open[side]), func(u unit) bool {
			return !slices.ContainsFunc(m.rowsOf(&u), func(id int32) bool { return m.reasons.of[id] == NoCandidate })
		})
		if len(queries) == 0 {
			continue
		}
		if negated {
			slices.Reverse(queries)
			for i := range queries {
				queries[i].total = queries[i].total.Neg()
			}
		}
		targets, current, visits := m.alikeUnits(m.open[1-side]), 0, 0
		m.sweep(queries, targets, lim, func(q, t int) bool {
			if q != current {
				current, visits = q, 0
			}
			if why := reason(&queries[q], &targets[t]); why != NoCandidate && !m.note(&queries[q], &targets[t], why) {
				return false
			}
			visits++
			return visits < maxVisits
		})
		m.units.reset()
	}
}

// noteRelated notes the open rows that share or name a reference, if the reason holds of them.
func (m *Matcher) noteRelated(reason Reason, lim limits) {
	holds := func(a, b int32) bool {
		x, y := &m.Rows[a], &m.Rows[b]
		if reason == OppositeSign {
			return x.Amount.Sign()*y.Amount.Sign() < 0 && lim.amountsFit(x.Amount, y.Amount.Neg())
		}
		return x.Blank || y.Blank || !lim.amountsFit(x.Amount, y.Amount)
	}
	noteEach := func(as, bs []int32) {
		for _, a := range as[:min(len(as), maxVisits*maxVisits)] {
			for _, b := range bs[:min(len(bs), maxVisits)] {
				if (m.Rows[a].notes < maxNotes || m.Rows[b].notes < maxNotes) && holds(a, b) {
					x, y := m.setOf(a), m.setOf(b)
					m.noteBoth(&x, &y, reason)
				}
			}
		}
	}
	// Where the totals differ too, the rows are best looked at together.
	noteSets := func(a, b *unit) {
		if as, bs := m.rowsOf(a), m.rowsOf(b); reason == AmountDiffers && len(as)+len(bs) > 2 && !lim.amountsFit(a.total, b.total) {
			m.noteBoth(a, b, reason)
		} else if noteEach(as, bs); len(bs) > maxVisits {
			noteEach(bs, as)
		}
	}
	rows := m.reasons.withBlank
	for shared := range m.shareKeys(rows, func(id int32, keys []int32) []int32 { return appendKey(keys, m.Rows[id].reference) }) {
		a, b := m.setOf(shared[job.Left]...), m.setOf(shared[job.Right]...)
		noteSets(&a, &b)
	}
	quotes := m.mentionedInText
	if len(m.plan.Declared) == 0 {
		quotes = m.mentionedAnywhere
	}
	m.eachQuotation(rows, m.referenceOf, quotes, func(q *quotation) {
		if quoted := m.allQuoted(q); quoted != nil {
			noteSets(&q.quoting, quoted)
		} else if first := m.rowsOf(q.quoted[0]); q.quoting.len() == 1 {
			noteEach(m.rowsOf(&q.quoting), first)
		}
	})
	m.units.reset()
}

// applyNotes gives the notes' reasons to their rows and makes suggestions of them, as far as their
// rows are still open. Every row then has room for notes again.
func (m *Matcher) applyNotes() {
	r, kept := &m.reasons, m.rivals.kept
	for _, n := range m.rivals.notes {
		own, other := n.own.of(kept), n.other.of(kept)
		if !n.ownAlike && !m.wholeSetOpen(n.own) || !n.otherAlike && !m.wholeSetOpen(n.other) {
			continue
		}
		if !n.ownAlike {
			m.suggest(own, other, n, 0)
			continue
		}
		for i := range own {
			if !m.Rows[own[i]].matched {
				m.suggest(own[i:i+1], other, n, i)
			}
		}
	}
	m.rivals.notes, m.rivals.kept, r.stillOpen = m.rivals.notes[:0], kept[:0], nil
	for _, rows := range r.withBlank {
		for _, id := range rows {
			m.Rows[id].notes = 0
		}
	}
}

func (m *Matcher) wholeSetOpen(set span) bool {
	open, known := m.reasons.stillOpen[set.from]
	if !known {
		open = !slices.ContainsFunc(set.of(m.rivals.kept), func(id int32) bool { return m.Rows[id].matched })
		if set.len() > maxVisits {
			if m.reasons.stillOpen == nil {
				m.reasons.stillOpen = map[int32]bool{}
			}
			m.reasons.stillOpen[set.from] = open
		}
	}
	return open
}

// suggest applies one note to some open rows. Among alike partners it starts at a place of its own,
// so that they are not all offered the same few.
func (m *Matcher) suggest(own, other []int32, n note, start int) {
	if !slices.ContainsFunc(own, func(id int32) bool { return m.reasons.of[id] >= n.reason }) {
		return
	}
	offered := 0
	if !n.otherAlike {
		m.addSuggestion(own, other, n.reason)
		offered++
	}
	for i := 0; n.otherAlike && i < min(len(other), maxVisits) && offered < maxSuggestions; i++ {
		if at := (start + i) % len(other); !m.Rows[other[at]].matched {
			m.addSuggestion(own, other[at:at+1], n.reason)
			offered++
		}
	}
	for _, id := range own {
		if offered > 0 {
			m.reasons.of[id] = min(m.reasons.of[id], n.reason)
		}
	}
}

// addSuggestion adds a possible match unless it is there, or one of its rows has its fill.
func (m *Matcher) addSuggestion(a, b []int32, reason Reason) {
	r := &m.reasons
	full := func(id int32) bool { return r.within[id][maxSuggestions-1] != 0 }
	if full(b[0]) || slices.ContainsFunc(a, full) || slices.ContainsFunc(b, full) {
		return
	}
	for _, earlier := range r.within[a[0]] {
		outside := func(id int32) bool { return !slices.Contains(r.within[id][:], earlier) }
		if earlier != 0 && r.suggestions[earlier-1].len() == len(a)+len(b) && !slices.ContainsFunc(a, outside) && !slices.ContainsFunc(b, outside) {
			return
		}
	}
	rows := span{extend(&r.rows, a...).from, extend(&r.rows, b...).to}
	r.suggestions = append(r.suggestions, suggestion{rows, reason})
	for _, id := range rows.of(r.rows) {
		r.within[id][slices.Index(r.within[id][:], 0)] = int32(len(r.suggestions))
	}
}
