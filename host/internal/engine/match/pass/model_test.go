package pass

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// A model lists a declared pass's candidates by trying every set of rows.
type model struct {
	rows            []modelRow
	days, tolerance int
	dated           bool
}

type modelRow struct{ side, amount, day int }

// A rowSet has a bit for each row.
type rowSet = uint64

func (m *model) each(set rowSet) (rows []modelRow) {
	for ; set != 0; set &= set - 1 {
		rows = append(rows, m.rows[bits.TrailingZeros64(set)])
	}
	return rows
}

func (m *model) where(holds func(modelRow) bool) (set rowSet) {
	for i, r := range m.rows {
		if holds(r) {
			set |= 1 << i
		}
	}
	return set
}

func (m *model) fits(single modelRow, others []modelRow) bool {
	difference := single.amount
	for _, r := range others {
		apart := m.dated && (max(r.day, single.day) == NoDay || max(r.day-single.day, single.day-r.day) > m.days)
		if difference -= r.amount; apart || r.side == single.side {
			return false
		}
	}
	return max(difference, -difference) <= m.tolerance
}

// unrivalled returns the rows of the candidates that share no row with another.
func unrivalled(candidates []rowSet, made func(rowSet) bool) (matched rowSet) {
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	for _, c := range candidates {
		if made(c) && !slices.ContainsFunc(candidates, func(other rowSet) bool { return other != c && other&c != 0 }) {
			matched |= c
		}
	}
	return matched
}

func (m *model) matched(kind string) rowSet {
	var candidates []rowSet
	for i, single := range m.rows {
		for _, other := range m.rows {
			alike := m.where(func(r modelRow) bool { return r == other })
			sameDay := m.where(func(r modelRow) bool { return r.side == other.side && r.day == other.day })
			switch {
			case kind == job.ByAmount && m.fits(single, []modelRow{other}):
				candidates = append(candidates, alike|m.where(func(r modelRow) bool { return r == single }))
			case kind == job.ByBatch && m.dated && bits.OnesCount64(sameDay) > 1 && m.fits(single, m.each(sameDay)):
				candidates = append(candidates, 1<<i|sameDay)
			}
		}
		others := m.where(func(r modelRow) bool { return r.side != single.side })
		for set := others; kind == job.ByCombination && set != 0; set = (set - 1) & others {
			if bits.OnesCount64(set) <= job.DefaultMaxRows && m.fits(single, m.each(set)) {
				candidates = append(candidates, 1<<i|set)
			}
		}
	}
	left := m.where(func(r modelRow) bool { return r.side == job.Left })
	return unrivalled(candidates, func(c rowSet) bool {
		if kind == job.ByAmount {
			return bits.OnesCount64(c&left) == bits.OnesCount64(c&^left)
		}
		return bits.OnesCount64(c) > 2
	})
}

func TestDeclaredPassesMakeTheMatchesThatHaveNoRival(t *testing.T) {
	for kind, most := range map[string]int{job.ByAmount: 32, job.ByBatch: 32, job.ByCombination: 7} {
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			m := model{
				days: rapid.IntRange(0, 3).Draw(t, "days"), dated: rapid.IntRange(0, 9).Draw(t, "dated") < 9,
				tolerance: rapid.SampledFrom([]int{0, 0, 1, 100}).Draw(t, "tolerance"),
			}
			amounts, days := rapid.SampledFrom([]int{1, 6, 40}).Draw(t, "amounts"), rapid.SampledFrom([]int{3, 20, 200}).Draw(t, "period")
			var rows []Row
			for side := range 2 {
				for range most - rapid.IntRange(0, most).Draw(t, "fewer") {
					r := modelRow{side, rapid.IntRange(-amounts/3, amounts).Draw(t, "amount"), rapid.IntRange(0, days).Draw(t, "day")}
					if r.day == days {
						r.day = NoDay
					}
					m.rows = append(m.rows, r)
					rows = append(rows, Row{Amount: decimal.New(int64(r.amount), 2), Day: int32(r.day), Index: int32(len(rows)), Side: uint8(side)})
				}
			}
			matcher := New(&Plan{Dated: m.dated, Window: job.Window{Given: true, Days: m.days}, Declared: []Declared{
				{Kind: kind, Tolerance: decimal.New(int64(m.tolerance), 2), MaxRows: job.DefaultMaxRows},
			}})
			if err := matcher.Run(t.Context(), Group{Rows: rows}); err != nil {
				t.Fatal(err)
			}
			var got rowSet
			for _, indexes := range matcher.Matches() {
				for _, i := range indexes {
					got |= 1 << i
				}
			}
			if want := m.matched(kind); got != want {
				t.Fatalf("of %v, it matched %v, want %v", m.rows, m.each(got), m.each(want))
			}
		}))
	}
}

func TestSlipsOfTheKeys(t *testing.T) {
	for typed, want := range map[uint64]bool{
		45132: true, 41523: true, 4523: true, 5123: true, 4512: true, 451: true, 45193: true,
		45321: false, 46193: false, 523: false, 45: false,
	} {
		const meant = 45123
		t.Run(fmt.Sprint(typed), func(t *testing.T) {
			if got := isSlip(max(meant, typed), min(meant, typed)); got != want {
				t.Errorf("a slip for %d: %t, want %t", meant, got, want)
			}
		})
	}
}
