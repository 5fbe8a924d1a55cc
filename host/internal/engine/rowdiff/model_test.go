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
	pairs           [][2]int // in left order
	only, duplicate [2][]int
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

func newModel(c *testCase) *model {
	m := &model{testCase: c}
	var firsts [2]map[row][]int
	for side, rows := range c.rows {
		firsts[side] = map[row][]int{}
		for i, r := range rows {
			if key := c.key(r); len(firsts[side][key]) > 0 && len(c.spec.Key) > 0 {
				m.duplicate[side] = append(m.duplicate[side], i)
			} else {
				firsts[side][key] = append(firsts[side][key], i)
			}
		}
	}
	for side, byKey := range firsts {
		for key, rows := range byKey {
			partners := firsts[1-side][key]
			shared := min(len(rows), len(partners))
			m.only[side] = append(m.only[side], rows[shared:]...)
			for i := 0; i < shared && side == job.Left; i++ {
				m.pairs = append(m.pairs, [2]int{rows[i], partners[i]})
			}
		}
		slices.Sort(m.only[side])
	}
	slices.SortFunc(m.pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return m
}

// differences lists each differing cell as the differences table does, in any column order.
func (m *model) differences() (cells []string) {
	for _, pair := range m.pairs {
		left, right := m.rows[job.Left][pair[0]], m.rows[job.Right][pair[1]]
		for column := region; column < width; column++ {
			if m.normal(left[column]) != m.normal(right[column]) {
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
		left, right := m.rows[job.Left][pair[0]], m.rows[job.Right][pair[1]]
		if !slices.EqualFunc(left[:], right[:], func(a, b string) bool { return m.normal(a) == m.normal(b) }) {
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
	value := func(side, i int) *big.Rat {
		if v, ok := new(big.Rat).SetString(strings.TrimSpace(m.rows[side][i][amount])); ok {
			return v
		}
		return new(big.Rat)
	}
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
	for side, rows := range m.rows {
		for i := range rows {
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
