package pass

import (
	"cmp"
	"slices"
	"sort"

	"github.com/tieout/tieout/host/internal/value/decimal"
)

// A unit is some rows of one side that a pass treats together: a set that adds up to one total, or
// rows that are alike and have that total each.
type unit struct {
	// span is in unitBuilder.members.
	span
	total       decimal.Decimal
	first, last int32 // days
	// fits counts the units found to fit it, and partner is the last of them.
	fits, partner int32
	// kept is 1 more than where its rows start in rivals.kept, or 0.
	kept int32
	// contested says that its rows are already marked so.
	alike, contested bool
}

// add widens the unit's total and days by those of more rows.
func (u *unit) add(total decimal.Decimal, first, last int32) {
	if u.last != -NoDay { // the first rows are spared a change of scale
		total = u.total.Add(total)
	}
	u.total, u.first, u.last = total, min(u.first, first), max(u.last, last)
}

// noUnit is what to add rows to.
func noUnit() unit { return unit{first: NoDay, last: -NoDay} }

// A unitBuilder holds the units of the step that is running. Settling the step frees them.
type unitBuilder struct {
	members []int32
	units   []unit
	// places has, for each key, 1 more than the place of its unit. It is all 0 between uses.
	places []int32
	keys   []int32
	byDay  []int32
}

func (b *unitBuilder) reset() { b.members, b.units = b.members[:0], b.units[:0] }

// reserve returns an empty list with room for n units.
func (b *unitBuilder) reserve(n int) []unit {
	if cap(b.units)-len(b.units) < n {
		b.units = make([]unit, 0, max(n, min(2*cap(b.units), manyRows)))
	}
	from := len(b.units)
	b.units = b.units[:from+n]
	return b.units[from : from : from+n]
}

func (m *Matcher) rowsOf(u *unit) []int32 { return u.of(m.units.members) }

// setOf returns a unit that adds up some rows.
func (m *Matcher) setOf(rows ...int32) unit {
	u := noUnit()
	u.span = extend(&m.units.members, rows...)
	for _, id := range rows {
		u.add(m.Rows[id].Amount, m.Rows[id].Day, m.Rows[id].Day)
	}
	return u
}

// alikeUnits divides ascending rows into those of one amount and date. The units are sorted.
func (m *Matcher) alikeUnits(rows []int32) []unit {
	startsUnit := func(i int) bool {
		if i == 0 {
			return true
		}
		a, b := &m.Rows[rows[i-1]], &m.Rows[rows[i]]
		return a.Day != b.Day || a.Amount.Cmp(b.Amount) != 0
	}
	count := len(rows)
	for i := 0; i < len(rows) && len(rows) >= manyRows; i++ { // only then is spare room worth counting
		if !startsUnit(i) {
			count--
		}
	}
	units, at := m.units.reserve(count), extend(&m.units.members, rows...).from
	for i, id := range rows {
		if r := &m.Rows[id]; startsUnit(i) {
			units = append(units, unit{span: span{at, at}, total: r.Amount, first: r.Day, last: r.Day, alike: true})
		}
		at++
		units[len(units)-1].to = at
	}
	return units
}

// partition returns a set for each key that some of the rows have, in the order of their first
// rows, and the keys of those sets. The keys last until the next call.
func (m *Matcher) partition(rows []int32, key func(id int32) int32) (sets []unit, keys []int32) {
	b := &m.units
	b.keys = resize(b.keys, 2*len(rows))
	places, keys := b.keys[:len(rows)], b.keys[len(rows):len(rows)]
	for i, id := range rows {
		k := key(id)
		if k == none {
			continue
		}
		if int(k) >= len(b.places) {
			b.places = append(b.places, make([]int32, int(k)+1-len(b.places))...)
		}
		if b.places[k] == 0 {
			keys = append(keys, k)
			b.places[k] = int32(len(keys))
		}
		places[i] = b.places[k]
	}
	sets = b.reserve(len(keys))
	for _, k := range keys {
		sets, b.places[k] = append(sets, noUnit()), 0
	}
	for _, place := range places {
		if place > 0 {
			sets[place-1].to++
		}
	}
	at := int32(len(b.members))
	for i := range sets {
		sets[i].span, at = span{at, at}, at+sets[i].to
	}
	b.members = slices.Grow(b.members, int(at)-len(b.members))[:at]
	for i, place := range places {
		if place > 0 {
			set, r := &sets[place-1], &m.Rows[rows[i]]
			b.members[set.to] = rows[i]
			set.to++
			set.add(r.Amount, r.Day, r.Day)
		}
	}
	return sets, keys
}

// sortUnits puts units in the order that sweep needs.
func sortUnits(units []unit) []unit {
	slices.SortFunc(units, func(a, b unit) int {
		if order := a.total.Cmp(b.total); order != 0 {
			return order
		}
		return cmp.Or(int(a.first-b.first), int(a.from-b.from))
	})
	return units
}

// limits say how far apart the two sides of a match may be. Both are inclusive.
type limits struct {
	days      int32
	tolerance decimal.Decimal
}

// anyDays stands for no window, which even a row without a date is within.
const anyDays = -1

func (l limits) amountsFit(a, b decimal.Decimal) bool {
	if l.tolerance.IsZero() {
		return a.Cmp(b) == 0
	}
	return a.Sub(b).Abs().Cmp(l.tolerance) <= 0
}

func (l limits) daysFit(a, b *unit) bool {
	return l.days == anyDays || a.last != NoDay && b.last != NoDay && a.last-b.first <= l.days && b.last-a.first <= l.days
}

func (m *Matcher) daysFit(l limits, a, b int32) bool {
	x, y := m.Rows[a].Day, m.Rows[b].Day
	return l.daysFit(&unit{first: x, last: x}, &unit{first: y, last: y})
}

func (l limits) fit(a, b *unit) bool { return l.daysFit(a, b) && l.amountsFit(a.total, b.total) }

// sweep shows each query the targets that fit it, until visit returns false for that query. Both
// lists are sorted. The cost grows with the visits, not with the product of the lists.
func (m *Matcher) sweep(queries, targets []unit, lim limits, visit func(query, target int) bool) {
	const shortRange = 16
	exact, low, high := lim.tolerance.IsZero(), 0, 0
	m.units.byDay = m.units.byDay[:0]
	for q := range queries {
		u := &queries[q]
		least, most := u.total, u.total
		if !exact {
			least, most = u.total.Sub(lim.tolerance), u.total.Add(lim.tolerance)
		}
		for low < len(targets) && targets[low].total.Cmp(least) < 0 {
			low++
		}
		for high = max(high, low); high < len(targets) && targets[high].total.Cmp(most) <= 0; {
			high++
		}
		from, to := low, high
		switch {
		case lim.days == anyDays || high-low <= shortRange:
		case u.last == NoDay:
			continue
		case exact: // the range is in order of date
			from = low + sort.Search(high-low, func(i int) bool { return targets[low+i].first >= u.last-lim.days })
			to = low + sort.Search(high-low, func(i int) bool { return targets[low+i].first > u.first+lim.days })
		default:
			m.visitByDay(u, targets, span{int32(low), int32(high)}, lim, func(t int) bool { return visit(q, t) })
			continue
		}
		for t := from; t < to && (!lim.daysFit(u, &targets[t]) || visit(q, t)); t++ {
		}
	}
}

// visitByDay visits those of a range of targets that are in a unit's window, a day at a time.
func (m *Matcher) visitByDay(u *unit, targets []unit, within span, lim limits, visit func(target int) bool) {
	order := m.units.byDay
	if len(order) == 0 {
		for t := range targets {
			order = append(order, int32(t))
		}
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(int(targets[a].first-targets[b].first), int(a-b)) })
		m.units.byDay = order
	}
	for day := u.last - lim.days; day <= u.first+lim.days; {
		order = order[sort.Search(len(order), func(i int) bool {
			return cmp.Or(targets[order[i]].first-day, order[i]-within.from) >= 0
		}):]
		if len(order) == 0 {
			return
		}
		if next := targets[order[0]].first; next > day {
			day = next
			continue
		}
		for ; len(order) > 0 && targets[order[0]].first == day && order[0] < within.to; order = order[1:] {
			if lim.daysFit(u, &targets[order[0]]) && !visit(int(order[0])) {
				return
			}
		}
		day++
	}
}
