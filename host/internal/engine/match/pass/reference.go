package pass

import (
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

func (m *Matcher) referenceOf(id int32) int32 { return m.Rows[id].reference }

// byReference matches the rows of each reference: single rows of equal amount, then all the rest.
// With wary set, an amount that recurs under a reference is left for its dates to decide.
func (m *Matcher) byReference(rows sides, lim limits, wary bool) {
	var rest sides
	for shared := range m.shareKeys(rows, func(id int32, keys []int32) []int32 { return appendKey(keys, m.Rows[id].reference) }) {
		left, right, recurs := shared[job.Left], shared[job.Right], false
		for len(left) > 0 && len(right) > 0 {
			a, b := m.leadingAmount(left), m.leadingAmount(right)
			order := m.Rows[a[0]].Amount.Cmp(m.Rows[b[0]].Amount)
			switch {
			case order != 0:
			case !wary || len(a) == 1 && len(b) == 1:
				m.pairOldestFirst(a, b, lim)
			case len(a) == 1 || len(b) == 1:
				// A repeat is most likely the later row, unless only that is near in date.
				if !m.pairOldestFirst(a, b, limits{days: m.plan.window(job.Window{})}) {
					m.pairOldestFirst(a, b, lim)
				}
			default:
				recurs = true
			}
			if order <= 0 {
				left = left[len(a):]
			}
			if order >= 0 {
				right = right[len(b):]
			}
		}
		if recurs {
			m.pairByNearness(shared)
			continue
		}
		for side := range rest {
			rest[side] = slices.DeleteFunc(append(rest[side][:0], shared[side]...), func(id int32) bool { return m.Rows[id].matched })
		}
		if rest.bothHaveRows() {
			if a, b := m.setOf(rest[job.Left]...), m.setOf(rest[job.Right]...); lim.fit(&a, &b) {
				m.match(rest[job.Left], rest[job.Right])
			}
		}
	}
}

// leadingAmount returns the first of some ascending rows and those with its amount.
func (m *Matcher) leadingAmount(rows []int32) []int32 {
	n := 1
	for n < len(rows) && m.Rows[rows[n]].Amount.Cmp(m.Rows[rows[0]].Amount) == 0 {
		n++
	}
	return rows[:n]
}

// pairOldestFirst matches rows of one amount in order of date, and reports whether it matched any.
func (m *Matcher) pairOldestFirst(a, b []int32, lim limits) (matched bool) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case m.daysFit(lim, a[0], b[0]):
			m.match(a[:1], b[:1])
			a, b, matched = a[1:], b[1:], true
		case m.Rows[a[0]].Day < m.Rows[b[0]].Day:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return matched
}

// pairByNearness proposes the rows of a recurring reference that have one partner in the window.
func (m *Matcher) pairByNearness(rows sides) {
	for side := range rows {
		rows[side] = slices.DeleteFunc(rows[side], func(id int32) bool { return m.Rows[id].matched })
	}
	m.pair(m.alikeUnits(rows[job.Left]), m.alikeUnits(rows[job.Right]), search{limits: m.reach(job.DefaultDays)})
}
