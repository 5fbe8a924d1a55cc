package summary

import (
	"github.com/tieout/tieout/sdk/float80"
)

// A Group is one key with what each side has for it.
type Group struct {
	// Spelling is the key as the left side first wrote it or, failing that, the right.
	Spelling []byte
	// Values has each side's results; nil for a side that lacks the key.
	Values [2][]float80.Float
	// accuracies stand beside Values if the plan is Exact.
	accuracies [2][]accuracy
}

// Groups is the union of both sides' keys, in key order. It is safe for concurrent use.
type Groups interface {
	Len() int
	// Load sets g to a group, whose slices the caller leaves unchanged.
	Load(g *Group, i int) error
}

// joined is the Groups of two sides in memory. Its pages are small enough to reuse what the folds
// have freed, which costs far less than fresh memory.
type joined struct {
	pages           []page
	groups, results int
}

const pageGroups = 1024

type page struct {
	spellings keyList
	// places has where each side's results stand in values, counted in whole sets of them, or -1.
	places [][2]int16
	values []float80.Float
}

func (j *joined) Len() int { return j.groups }

func (j *joined) Load(g *Group, i int) error {
	p, at := &j.pages[uint(i)/pageGroups], uint(i)%pageGroups
	g.Spelling = p.spellings.at(int(at))
	for side, place := range &p.places[at] {
		if place < 0 {
			g.Values[side] = nil
		} else {
			g.Values[side] = p.values[int(place)*j.results:][:j.results]
		}
	}
	return nil
}
