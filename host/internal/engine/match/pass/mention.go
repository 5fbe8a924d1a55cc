package pass

import "slices"

// A quotation is some rows of one side, and all the rows of the other whose keys they quote.
type quotation struct {
	quoting unit
	// quoted has a set for each key, and sum their total and days.
	quoted []*unit
	sum    unit
}

// eachQuotation visits each row that quotes keys of the other side, and then each set of two or
// more rows that quote only one. own gives the key that a row holds.
func (m *Matcher) eachQuotation(rows sides, own func(id int32) int32, quotes keyLister, visit func(*quotation)) {
	var q quotation
	var keys, single, singleSets []int32
	for side := range rows {
		holders, held := m.partition(rows[1-side], own)
		if len(holders) == 0 {
			continue
		}
		places := m.units.places
		for i, key := range held {
			places[key] = int32(i + 1)
		}
		single, singleSets = single[:0], singleSets[:0]
		for _, id := range rows[side] {
			keys = slices.DeleteFunc(quotes(id, keys[:0]), func(key int32) bool { return int(key) >= len(places) || places[key] == 0 })
			if len(keys) == 0 {
				continue
			}
			q.quoting, q.quoted, q.sum = m.setOf(id), q.quoted[:0], noUnit()
			for _, key := range keys {
				set := &holders[places[key]-1]
				q.quoted = append(q.quoted, set)
				q.sum.add(set.total, set.first, set.last)
			}
			if visit(&q); len(keys) == 1 {
				single, singleSets = append(single, id), append(singleSets, places[keys[0]]-1)
			}
		}
		for _, key := range held {
			places[key] = 0
		}
		next := -1
		sets, quoted := m.partition(single, func(int32) int32 { next++; return singleSets[next] })
		for i, set := range sets {
			if set.len() > 1 {
				q.quoting, q.quoted, q.sum = set, append(q.quoted[:0], &holders[quoted[i]]), holders[quoted[i]]
				visit(&q)
			}
		}
	}
}

// allQuoted returns a quotation's quoted rows as one set. It returns nil if some of them were asked
// for several times before, which keeps the work in proportion to the rows.
func (m *Matcher) allQuoted(q *quotation) *unit {
	overused := false
	for _, set := range q.quoted {
		set.fits++
		overused = overused || set.fits > maxNotes
	}
	switch {
	case overused:
		return nil
	case len(q.quoted) == 1:
		return q.quoted[0]
	}
	q.sum.from = int32(len(m.units.members))
	for _, set := range q.quoted {
		q.sum.to = extend(&m.units.members, m.rowsOf(set)...).to
	}
	return &q.sum
}

// byQuotation proposes the quotations whose two sides agree. The default passes leave a key that
// recurs on both sides, such as a mandate, for its dates to decide.
func (m *Matcher) byQuotation(rows sides, lim limits, own func(id int32) int32, quotes keyLister) {
	m.eachQuotation(rows, own, quotes, func(q *quotation) {
		recurs := len(m.plan.Declared) == 0 && q.quoting.len() > 1 && q.quoted[0].len() > 1
		if recurs || !lim.fit(&q.quoting, &q.sum) {
			return
		}
		if quoted := m.allQuoted(q); quoted != nil {
			m.propose(&q.quoting, quoted)
			return
		}
		m.rivals.want(m.rowsOf(&q.quoting), contested)
		if len(q.quoted) == 1 {
			m.note(&q.quoting, q.quoted[0], Ambiguous)
		}
		for _, set := range q.quoted {
			if !set.contested {
				m.rivals.want(m.rowsOf(set), contested)
				set.contested = true
			}
		}
	})
}
