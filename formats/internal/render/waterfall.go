package render

import (
	"bytes"
	"fmt"
	"html"
	"math/big"
	"slices"
	"strings"
)

// A waterfall charts one bridge.
type waterfall struct {
	label phrase // nil for the bridge of all groups
	terms [7]term
}

// A scale places a waterfall's levels between 0, the foot of the chart, and 1.
type scale struct {
	// levels has the running total after each term but the last.
	levels [6]float64
	// base is where the bars of the totals start. That is zero, unless the axis is broken.
	base   float64
	broken bool
}

// scale works from offsets to the opening total, exactly, so that a cent shows beside a trillion.
func (w waterfall) scale() (s scale) {
	offsets := make([]*big.Rat, len(s.levels))
	offsets[0] = new(big.Rat)
	for i := 1; i < len(offsets); i++ {
		offsets[i] = new(big.Rat).Add(offsets[i-1], exact(w.terms[i].Amount))
	}
	low, high := slices.MinFunc(offsets, (*big.Rat).Cmp), slices.MaxFunc(offsets, (*big.Rat).Cmp)
	zero, extent := new(big.Rat).Neg(exact(w.terms[0].Amount)), new(big.Rat).Sub(high, low)
	if extent.Sign() == 0 {
		low, high = slices.MinFunc([]*big.Rat{low, zero}, (*big.Rat).Cmp), slices.MaxFunc([]*big.Rat{high, zero}, (*big.Rat).Cmp)
		if extent.Sub(high, low); extent.Sign() == 0 {
			return s
		}
	}
	place := func(offset *big.Rat) float64 {
		shifted := new(big.Rat).Sub(offset, low)
		position, _ := shifted.Quo(shifted, extent).Float64()
		return position
	}
	// Zero stays on the chart while the changes still get a third of its height.
	const farthest, stub = 2, 0.5
	switch s.base = place(zero); {
	case s.base < -farthest:
		s.base, s.broken = -stub, true
	case s.base > 1+farthest:
		s.base, s.broken = 1+stub, true
	}
	foot, top := min(s.base, 0), max(s.base, 1)
	for i, offset := range offsets {
		s.levels[i] = (place(offset) - foot) / (top - foot)
	}
	s.base = (s.base - foot) / (top - foot)
	return s
}

// A frame is the size of a chart, in its own units.
type frame struct {
	width, height float64
	// digits is how many characters fit above a bar.
	digits int
}

const (
	headroom = 22 // for the amount above the highest bar
	footroom = 30 // for the names of the terms
)

func (f frame) y(level float64) float64 { return headroom + (1-level)*(f.height-headroom-footroom) }

func (w waterfall) draw(to *bytes.Buffer, f frame) (broken bool) {
	s, step := w.scale(), f.width/float64(len(w.terms))
	var description []string
	for _, t := range w.terms {
		description = append(description, t.name+" "+f.label(t))
	}
	fmt.Fprintf(to, `<svg viewBox="0 0 %g %g" role="img" aria-label="Waterfall: %s">`, f.width, f.height, html.EscapeString(strings.Join(description, ", ")))
	fmt.Fprintf(to, `<path class="axis" d="M0 %.1fH%g"/>`, f.y(s.base), f.width)
	for i, t := range w.terms {
		from, until, class := s.base, s.levels[min(i, len(s.levels)-1)], "sum"
		if !isTotal(t) {
			from, class = s.levels[i-1], direction(t.Amount)
		}
		middle, width := step*(float64(i)+0.5), step*0.6
		top, height := f.y(max(from, until)), max(f.y(min(from, until))-f.y(max(from, until)), 1.5)
		if i < len(s.levels) {
			fmt.Fprintf(to, `<path class="link" d="M%.1f %.1fh%.1f"/>`, middle+width/2, f.y(until), step-width)
		}
		fmt.Fprintf(to, `<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f"/>`, class, middle-width/2, top, width, height)
		if s.broken && isTotal(t) {
			fmt.Fprintf(to, `<path class="break" d="M%.1f %.1fl%.1f -7"/>`, middle-width/2-2, f.y(0.8*s.base+0.1)+3.5, width+4)
		}
		fmt.Fprintf(to, `<text class="%s" x="%.1f" y="%.1f">%s</text>`, class, middle, top-6, html.EscapeString(f.label(t)))
		fmt.Fprintf(to, `<text class="term" x="%.1f" y="%g">%s</text>`, middle, f.height-10, capital(t.name))
	}
	to.WriteString("</svg>")
	return s.broken
}

func direction(amount string) string {
	switch {
	case isZero(amount):
		return "flat"
	case amount[0] == '-':
		return "down"
	}
	return "up"
}

// label is exact where there is room. The table beside the chart always is.
func (f frame) label(t term) string {
	sign := ""
	if !isTotal(t) {
		sign = plus(t.Amount)
	}
	if label := sign + grouped(t.Amount); len(label) <= f.digits {
		return label
	}
	return sign + compact(t.Amount)
}
