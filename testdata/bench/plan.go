package main

import (
	"math/bits"
	"strings"
)

// edits is the set of a row's editable cells that differ from the original.
type edits uint8

const allEdits edits = 1<<3 - 1

// bump is 1 if the cell is edited and 0 otherwise.
func (e edits) bump(cell int) int { return int(e >> cell & 1) }

// A plan says which rows each side has.
type plan struct {
	// order has each side's row numbers. A repeated number is a duplicate key.
	order  [2][]int32
	edited []edits // by row number, for the right side
}

// Of every 200 rows, one is removed, one added and two changed, or half if the data says so.
func (d data) plan() plan {
	changed := 2
	if d.halfChanged {
		changed = 100
	}
	var p plan
	leftRepeats := min(3+d.rows/200_000, d.rows/2)
	for row := 0; len(p.order[left]) < d.rows-leftRepeats; row++ {
		r := newRNG(streamFate, row)
		fate, e := r.below(200), edits(0)
		if fate != 1 {
			p.order[left] = append(p.order[left], int32(row))
		}
		if fate != 0 {
			p.order[right] = append(p.order[right], int32(row))
		}
		if fate >= 2 && fate < 2+changed {
			e = edits(1 + r.below(int(allEdits)))
		}
		p.edited = append(p.edited, e)
	}

	r := newRNG(streamOrder, 0)
	p.order[left] = withRepeats(p.order[left], leftRepeats, r)
	after := withRepeats(p.order[right], min(5+d.rows/200_000, len(p.order[right])/2), r)
	for i := len(after) - 1; d.shuffled && i > 0; i-- {
		j := r.below(i + 1)
		after[i], after[j] = after[j], after[i]
	}
	if d.tinyRight {
		after = after[:min(10, len(after))]
	}
	p.order[right] = after
	return p
}

// withRepeats spreads n repeats of earlier rows evenly through order.
func withRepeats(order []int32, n int, r *rng) []int32 {
	out := make([]int32, 0, len(order)+n)
	done := 0
	for i := 1; i <= n; i++ {
		end := len(order) * i / n
		out = append(out, order[done:end]...)
		out = append(out, order[r.below(end)])
		done = end
	}
	return append(out, order[done:]...)
}

// rows yields a side's rows in order. A repeat differs from its first in every editable cell, so
// a tool that does not let the first win gets the wrong counts.
func (p plan) rows(side int) func(yield func(row int, e edits) bool) {
	return func(yield func(int, edits) bool) {
		seen := make([]bool, len(p.edited))
		for _, row := range p.order[side] {
			var e edits
			if side == right {
				e = p.edited[row]
			}
			if seen[row] {
				e ^= allEdits
			}
			seen[row] = true
			if !yield(int(row), e) {
				return
			}
		}
	}
}

// counts is what a row diff must find, under the names of tieout's summary.
type counts struct {
	LeftRows        int `json:"total_left_rows"`
	RightRows       int `json:"total_right_rows"`
	OnlyInLeft      int `json:"only_in_left"`
	OnlyInRight     int `json:"only_in_right"`
	DifferentRows   int `json:"different_rows"`
	DifferentCells  int `json:"different_cells"`
	DuplicatesLeft  int `json:"duplicate_keys_left"`
	DuplicatesRight int `json:"duplicate_keys_right"`
}

func (d data) counts() counts {
	p := d.plan()
	// The first row of each key on each side, which is the one that a diff compares.
	firsts := make([][2]struct {
		present bool
		edits   edits
	}, len(p.edited))
	var rows, keys [2]int
	var line []byte
	for side := range p.order {
		for row, e := range p.rows(side) {
			if d.shaped {
				if line = d.appendRow(line[:0], row, e); strings.Split(string(line), ",")[statusColumn] == leftOut {
					continue
				}
			}
			rows[side]++
			if first := &firsts[row][side]; !first.present {
				first.present, first.edits = true, e
				keys[side]++
			}
		}
	}
	c := counts{
		LeftRows: rows[left], OnlyInLeft: keys[left], DuplicatesLeft: rows[left] - keys[left],
		RightRows: rows[right], OnlyInRight: keys[right], DuplicatesRight: rows[right] - keys[right],
	}
	for _, first := range firsts {
		if d.disjoint || !first[left].present || !first[right].present {
			continue
		}
		c.OnlyInLeft--
		c.OnlyInRight--
		if changed := first[left].edits ^ first[right].edits; changed != 0 {
			c.DifferentRows++
			c.DifferentCells += bits.OnesCount8(uint8(changed))
		}
	}
	return c
}
