package pass

import (
	"iter"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// A keyLister appends a row's keys, each once.
type keyLister func(id int32, keys []int32) []int32

func appendKey(keys []int32, key int32) []int32 {
	if key == none {
		return keys
	}
	return append(keys, key)
}

// distinct drops repeated keys.
func distinct(keys []int32) []int32 {
	if len(keys) < 2 {
		return keys
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// postings list, for each key in use, the rows of each side that have it.
type postings struct {
	// places has, for each key, 1 more than its place in used. It is all 0 between uses.
	places  []int32
	used    []int32
	lists   [][2]span
	entries [][2]int32 // a place and a row
	rows    []int32
	keys    []int32
}

// shareKeys yields, for each key that both sides have, the rows that have it and are still open,
// in ascending order. The sequence may be walked again, until the next call.
func (m *Matcher) shareKeys(rows sides, list keyLister) iter.Seq[sides] {
	p := &m.words.postings
	p.used, p.lists, p.entries = p.used[:0], p.lists[:0], p.entries[:0]
	for side := range rows {
		for _, id := range rows[side] {
			p.keys = list(id, p.keys[:0])
			for _, key := range p.keys {
				if int(key) >= len(p.places) {
					p.places = append(p.places, make([]int32, int(key)+1-len(p.places))...)
				}
				if p.places[key] == 0 && side == job.Left {
					p.used, p.lists = append(p.used, key), append(p.lists, [2]span{})
					p.places[key] = int32(len(p.used))
				}
				if place := p.places[key] - 1; place >= 0 {
					p.lists[place][side].to++
					p.entries = append(p.entries, [2]int32{place, id})
				}
			}
		}
	}
	at := int32(0)
	for place, key := range p.used {
		p.places[key] = 0
		for side, counted := range p.lists[place] {
			p.lists[place][side], at = span{at, at}, at+counted.to
		}
	}
	p.rows = resize(p.rows, len(p.entries))
	for _, entry := range p.entries {
		list := &p.lists[entry[0]][m.Rows[entry[1]].Side]
		p.rows[list.to] = entry[1]
		list.to++
	}
	return func(yield func(sides) bool) {
		for place := range p.lists {
			lists := &p.lists[place]
			if lists[job.Left].len() == 0 || lists[job.Right].len() == 0 {
				continue
			}
			rows := sides{m.stillOpen(&lists[job.Left], p.rows), m.stillOpen(&lists[job.Right], p.rows)}
			if rows.bothHaveRows() && !yield(rows) {
				return
			}
		}
	}
}

// stillOpen drops the matched rows from a stretch of a list, and returns the rest.
func (m *Matcher) stillOpen(s *span, list []int32) []int32 {
	kept := list[s.from:s.from]
	for _, id := range s.of(list) {
		if !m.Rows[id].matched {
			kept = append(kept, id)
		}
	}
	s.to = s.from + int32(len(kept))
	return kept
}
