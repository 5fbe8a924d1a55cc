// Package pass matches the rows of one group in memory, and gives a reason for each that stays
// open. A pass lists the matches that it could make, and makes only those that have no rival.
package pass

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/match/intern"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// NoDay is the Day of a row without a date. It is in no window, and later than every date.
const NoDay = 1 << 30

// A Row is what the passes see of one row.
type Row struct {
	Amount          decimal.Decimal
	Reference, Text sdk.Span
	// Day counts from 1970-01-01.
	Day int32
	// Index is the caller's name for the row. It rises in input order, left rows first.
	Index int32
	Side  uint8
	// Blank marks a row without an amount, which stays open.
	Blank bool

	matched, hadRivals bool
	// notes counts the possible matches that are kept for the row's suggestions.
	notes uint8
	// reference numbers the letters and digits of Reference, and is none if there are none.
	reference int32
}

// manyRows are too many for their memory to be kept between the steps that use it.
const manyRows = 1 << 14

// none is the number of a key that a row lacks.
const none = intern.None

// A Plan says how every group of a run is matched.
type Plan struct {
	// Declared is empty for the default passes.
	Declared  []Declared
	Window    job.Window
	Tolerance decimal.Decimal
	// Dated says that both sides have dates. Without them no window applies.
	Dated bool
}

// Names returns the names of the passes, by their numbers.
func (p *Plan) Names() []string {
	if len(p.Declared) == 0 {
		return defaultNames()
	}
	names := make([]string, len(p.Declared))
	for i, d := range p.Declared {
		names[i] = d.Name
	}
	return names
}

// A Group is the rows that may match each other.
type Group struct {
	// Rows are put in another order by Run.
	Rows []Row
	// Data holds the rows' references and texts.
	Data []byte
	// Keys describes a row to a declared pass that is Keyed. The keys last until the next call.
	Keys func(pass int, index int32) Keys
}

// A Matcher matches one group after another, reusing its memory. Inside it, a row is known by its
// place in an order that owes nothing to the input's: by side, amount, date, text and reference.
type Matcher struct {
	plan *Plan
	Group
	// open lists each side's open rows that have an amount, in ascending order.
	open sides

	// pass is the number of the pass that is running.
	pass     int32
	matches  []made
	taken    []int32 // the rows of matches
	unsolved int

	sortKeys []sortKey
	indexes  []int32
	equal    sides
	runs     []unit
	units    unitBuilder
	rivals   rivals
	words    words
	evidence evidence
	history  history
	reasons  reasons
}

type sides [2][]int32

func (s sides) bothHaveRows() bool { return len(s[job.Left]) > 0 && len(s[job.Right]) > 0 }

// A span is a stretch of a list of rows.
type span struct{ from, to int32 }

func (s span) len() int                { return int(s.to - s.from) }
func (s span) of(list []int32) []int32 { return list[s.from:s.to] }

// extend appends rows to a list, and returns where they stand.
func extend(list *[]int32, rows ...int32) span {
	from := len(*list)
	*list = append(*list, rows...)
	return span{int32(from), int32(len(*list))}
}

type made struct {
	span
	pass int32
}

// New returns a matcher for one goroutine.
func New(plan *Plan) *Matcher { return &Matcher{plan: plan} }

// Run matches a group. The outcome lasts until the next call.
func (m *Matcher) Run(ctx context.Context, group Group) error {
	m.Group, m.matches, m.taken, m.unsolved = group, m.matches[:0], m.taken[:0], 0
	m.sortRows()
	m.open = sides{m.open[job.Left][:0], m.open[job.Right][:0]}
	for id := range m.Rows {
		if r := &m.Rows[id]; !r.Blank {
			m.open[r.Side] = append(m.open[r.Side], int32(id))
		}
	}
	m.rivals.reset(len(m.Rows))
	m.words.reset(&m.Group)
	if len(m.plan.Declared) == 0 {
		m.runDefaults(ctx)
	} else {
		m.runDeclared(ctx)
	}
	if ctx.Err() == nil {
		m.findReasons()
	}
	return ctx.Err()
}

// Matches yields the number of each match's pass, and the ascending indexes of its rows.
func (m *Matcher) Matches() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for _, match := range m.matches {
			if !yield(int(match.pass), m.indexesOf(match.of(m.taken))) {
				return
			}
		}
	}
}

// Unsolved counts the rows whose search for a combination reached its bound.
func (m *Matcher) Unsolved() int { return m.unsolved }

func (m *Matcher) indexesOf(rows []int32) []int32 {
	m.indexes = m.indexes[:0]
	for _, id := range rows {
		m.indexes = append(m.indexes, m.Rows[id].Index)
	}
	slices.Sort(m.indexes)
	return m.indexes
}

// match takes some rows of each side.
func (m *Matcher) match(a, b []int32) {
	rows := span{extend(&m.taken, a...).from, extend(&m.taken, b...).to}
	for _, id := range rows.of(m.taken) {
		m.Rows[id].matched = true
	}
	m.matches = append(m.matches, made{rows, m.pass})
}

// dropMatched brings the lists of open rows up to date.
func (m *Matcher) dropMatched() {
	for side, rows := range m.open {
		m.open[side] = m.stillOpen(&span{0, int32(len(rows))}, rows)
	}
}

func (g *Group) bytes(s sdk.Span) []byte { return g.Data[s.Off : s.Off+s.Len] }

// A sortKey settles most comparisons without a look at the rows.
type sortKey struct {
	amount int64
	day    int32
	place  int32
}

func (m *Matcher) sortRows() {
	keys, left, rounded := resize(m.sortKeys, len(m.Rows)), 0, false
	for i := range m.Rows {
		r := &m.Rows[i]
		key, exact := amountKey(r.Amount)
		keys[i], rounded = sortKey{key, r.Day, int32(i)}, rounded || !exact
		if r.Side == job.Left {
			left++
		}
	}
	compare := func(x, y sortKey) int {
		switch {
		case x.amount < y.amount:
			return -1
		case x.amount > y.amount:
			return 1
		case x.day != y.day && !rounded:
			return int(x.day - y.day)
		}
		a, b := &m.Rows[x.place], &m.Rows[y.place]
		return cmp.Or(a.Amount.Cmp(b.Amount), int(a.Day-b.Day), bytes.Compare(m.bytes(a.Text), m.bytes(b.Text)),
			bytes.Compare(m.bytes(a.Reference), m.bytes(b.Reference)), int(a.Index-b.Index))
	}
	slices.SortFunc(keys[:left], compare)
	slices.SortFunc(keys[left:], compare)
	for start := range keys { // each cycle of the permutation moves once
		first, to := m.Rows[start], start
		for int(keys[to].place) != start {
			from := int(keys[to].place)
			m.Rows[to], keys[to].place = m.Rows[from], int32(to)
			to = from
		}
		m.Rows[to], keys[to].place = first, int32(to)
	}
	if len(keys) < manyRows {
		m.sortKeys = keys
	}
}

// amountKey returns a number that never falls as the amount rises.
func amountKey(amount decimal.Decimal) (key int64, exact bool) {
	const places = 4
	key, fits := amount.Round(places).WithScale(places).Coefficient()
	if !fits {
		return int64(amount.Sign()) * math.MaxInt64, false
	}
	return key, amount.Scale() <= places
}

// resize returns a slice of n zero values, in s's memory if that is enough.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
