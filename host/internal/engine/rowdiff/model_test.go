package rowdiff_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

// A model is the plain, in-memory answer to a case. Rows count from 0.
type model struct {
	*testCase
	rows                  [2][]row // with their amounts summed, where the case says so
	pairs                 [][2]int // in left order
	kept, only, duplicate [2][]int
	dropped               [2]int64
}

func (c *testCase) normal(cell string) string {
	if c.spec.Rules.Trim {
		cell = strings.TrimSpace(cell)
	}
	if c.spec.Rules.IgnoreCase {
		cell = strings.ToLower(cell)
	}
	return cell
}

func (c *testCase) key(r row) (key row) {
	for column, cell := range r {
		if column <= entry || len(c.spec.Key) == 0 {
			key[column] = c.normal(cell)
		}
	}
	return key
}

// newModel matches a case's rows by their key and, with byRegion, within their region.
func newModel(c *testCase, byRegion bool) *model {
	m := &model{testCase: c, rows: [2][]row{slices.Clone(c.rows[job.Left]), slices.Clone(c.rows[job.Right])}}
	byKey := map[row][2][]int{}
	for side, rows := range c.rows {
		for i, r := range rows {
			key := c.key(r)
			if byRegion {
				key[region] = c.normal(r[region])
			}
			group := byKey[key]
			group[side] = append(group[side], i)
			byKey[key] = group
		}
	}
	for _, group := range byKey {
		for side := range group {
			group[side] = m.sum(side, group[side])
			m.kept[side] = append(m.kept[side], group[side]...)
			if len(group[side]) > 1 && len(c.spec.Key) > 0 && !c.spec.PairDuplicates {
				group[side], m.duplicate[side] = group[side][:1], append(m.duplicate[side], group[side][1:]...)
			}
		}
		if c.spec.PairDuplicates {
			group = m.pairOff(group, func(r row) row { return m.compared(r, func(cell string) string { return cell }) })
			group = m.pairOff(group, func(r row) row { return m.compared(r, m.value) })
		}
		for side, rows := range m.pairOff(group, func(row) row { return row{} }) {
			m.only[side] = append(m.only[side], rows...)
		}
	}
	for side := range m.only {
		slices.Sort(m.only[side])
		slices.Sort(m.duplicate[side])
	}
	slices.SortFunc(m.pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return m
}

func amountOf(cell string) *big.Rat {
	if v, ok := new(big.Rat).SetString(strings.TrimSpace(cell)); ok {
		return v
	}
	return new(big.Rat)
}

// sum returns what remains of one key's rows, and gives them plain amounts.
func (m *model) sum(side int, rows []int) []int {
	switch {
	case !m.sums() || len(rows) == 0:
		return rows
	case m.shapes[side].SumDuplicates == nil && len(rows) > 1:
		return slices.Concat(m.sum(side, rows[:1]), m.sum(side, rows[1:]))
	}
	total, scale := new(big.Rat), -1
	for _, i := range rows {
		cell := strings.TrimSpace(m.rows[side][i][amount])
		if _, fraction, _ := strings.Cut(cell, "."); strings.ContainsAny(cell, "0123456789") {
			scale = max(scale, len(fraction))
		}
		total.Add(total, amountOf(cell))
	}
	if m.rows[side][rows[0]][amount] = ""; scale >= 0 {
		m.rows[side][rows[0]][amount] = total.FloatString(scale)
	}
	if m.shapes[side].DropZero && total.Sign() == 0 {
		m.dropped[side] += int64(len(rows))
		return nil
	}
	return rows[:1]
}

// pairOff pairs the rows that share a form, earliest first, and returns the rest.
func (m *model) pairOff(group [2][]int, form func(row) row) (rest [2][]int) {
	waiting, paired := map[row][]int{}, map[int]bool{}
	for _, i := range group[job.Left] {
		f := form(m.rows[job.Left][i])
		waiting[f] = append(waiting[f], i)
	}
	for _, i := range group[job.Right] {
		if f := form(m.rows[job.Right][i]); len(waiting[f]) > 0 {
			m.pairs, paired[waiting[f][0]], waiting[f] = append(m.pairs, [2]int{waiting[f][0], i}), true, waiting[f][1:]
		} else {
			rest[job.Right] = append(rest[job.Right], i)
		}
	}
	rest[job.Left] = slices.DeleteFunc(slices.Clone(group[job.Left]), func(i int) bool { return paired[i] })
	return rest
}

// compared returns a form of each compared cell.
func (m *model) compared(r row, form func(string) string) (forms row) {
	for column := region; column < width; column++ {
		if column == amount || !m.sums() {
			forms[column] = form(r[column])
		}
	}
	return forms
}

func (m *model) value(cell string) string {
	if m.sums() {
		return amountOf(cell).String()
	}
	return m.normal(cell)
}

// differences lists each differing cell as the differences table does, in any column order.
func (m *model) differences() (cells []string) {
	for _, pair := range m.pairs {
		left, right := m.rows[job.Left][pair[0]], m.rows[job.Right][pair[1]]
		others := m.compared(right, m.value)
		for column, value := range m.compared(left, m.value) {
			if value != others[column] {
				cells = append(cells, fmt.Sprintf("%q", []string{
					m.normal(left[account]), m.normal(left[entry]), columnNames[column], columnNames[column], left[column], right[column],
				}))
			}
		}
	}
	return cells
}

func (m *model) changed() (pairs [][2]int) {
	for _, pair := range m.pairs {
		if m.compared(m.rows[job.Left][pair[0]], m.value) != m.compared(m.rows[job.Right][pair[1]], m.value) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

type modelBridge struct {
	terms  map[string]*big.Rat
	rows   map[string]int64
	movers []*big.Rat // magnitudes, greatest first
}

// bridges sums amount by region.
func (m *model) bridges() map[string]*modelBridge {
	bridges := map[string]*modelBridge{}
	value := func(side, i int) *big.Rat { return amountOf(m.rows[side][i][amount]) }
	signed := func(side, i int) *big.Rat { return new(big.Rat).Mul(value(side, i), big.NewRat(int64(2*side-1), 1)) }
	group := func(side, i int) string { return m.normal(m.rows[side][i][region]) }
	post := func(group, term string, v *big.Rat) {
		if bridges[group] == nil {
			bridges[group] = &modelBridge{terms: map[string]*big.Rat{}, rows: map[string]int64{}}
		}
		b := bridges[group]
		if b.terms[term] == nil {
			b.terms[term] = new(big.Rat)
		}
		b.terms[term].Add(b.terms[term], v)
		b.rows[term]++
		if term != "before" && term != "after" && v.Sign() != 0 {
			b.movers = append(b.movers, new(big.Rat).Abs(v))
		}
	}
	for side, rows := range m.kept {
		for _, i := range rows {
			post(group(side, i), []string{"before", "after"}[side], value(side, i))
		}
		for _, i := range m.only[side] {
			post(group(side, i), []string{"removed", "added"}[side], signed(side, i))
		}
		for _, i := range m.duplicate[side] {
			post(group(side, i), "duplicates", signed(side, i))
		}
	}
	for _, pair := range m.pairs {
		from, to := group(job.Left, pair[0]), group(job.Right, pair[1])
		out, in := signed(job.Left, pair[0]), signed(job.Right, pair[1])
		if from != to {
			post(from, "moved", out)
			post(to, "moved", in)
		} else if in.Add(in, out).Sign() != 0 {
			post(from, "changed", in)
		}
	}
	for _, b := range bridges {
		slices.SortFunc(b.movers, func(x, y *big.Rat) int { return y.Cmp(x) })
	}
	return bridges
}
