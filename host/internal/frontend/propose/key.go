package propose

import (
	"cmp"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

const (
	maxKeyColumns = 5
	// maxKeyCandidates and beamWidth bound the combinations that are tried.
	maxKeyCandidates = 16
	beamWidth        = 6
	nearlyUnique     = 0.9
)

// A key is some columns and how well they identify rows.
type key struct {
	pairs    []*pair
	codes    [2][]uint32 // of each row's key
	rows     [2]int
	repeats  [2]int   // rows beyond each key's first
	matches  [][2]int // first rows of the keys that both sides have
	rating   float64
	declared bool
}

// declaredKey returns the left source's primary key, or else the right's, if the other side has
// its columns.
func (p *proposal) declaredKey() *key {
	for side, sample := range p.Samples {
		if sample.Schema == nil || len(sample.Schema.Key) == 0 {
			continue
		}
		k, candidates := &key{}, slices.Concat(p.pairs, p.pairsByValues())
		var declared []*pair
		for _, position := range sample.Schema.Key {
			if at := slices.IndexFunc(candidates, func(c *pair) bool { return c.sides[side].position == position }); at >= 0 {
				k, declared = k.with(candidates[at]), append(declared, candidates[at])
			}
		}
		if len(declared) == len(sample.Schema.Key) {
			k.pairs, k.declared = declared, true
			return k
		}
	}
	return nil
}

func (p *proposal) guessKey() *key {
	if k := p.findKey(p.pairs); k != nil && k.convincing() {
		return k
	}
	// The key itself may have been renamed.
	return p.findKey(slices.Concat(p.pairs, p.pairsByValues()))
}

// findKey grows keys a column at a time, and returns the one that leaves least unexplained.
func (p *proposal) findKey(pairs []*pair) (best *key) {
	candidates := keyCandidates(pairs)
	beam := []*key{{}}
	for range maxKeyColumns {
		var next []*key
		for _, shorter := range beam {
			for _, added := range candidates {
				if slices.Contains(shorter.pairs, added) {
					continue
				}
				k := shorter.with(added)
				if shorter.pairs != nil && k.repeats == shorter.repeats || slices.ContainsFunc(next, k.sameColumns) {
					continue
				}
				if k.score(pairs, p.complete()); k.acceptable(p.complete()) && (best == nil || k.rating > best.rating) {
					best = k
				}
				if k.repeats != [2]int{} {
					next = narrow(append(next, k))
				}
			}
		}
		if beam = next; best != nil && best.repeats == [2]int{} && best.convincing() {
			break
		}
	}
	return best
}

func narrow(beam []*key) []*key {
	slices.SortStableFunc(beam, func(a, b *key) int { return cmp.Compare(b.rating, a.rating) })
	return beam[:min(len(beam), beamWidth)]
}

// keyCandidates prefers columns named as identifiers, and then those further left.
func keyCandidates(pairs []*pair) []*pair {
	var named, others []*pair
	for _, candidate := range slices.SortedFunc(slices.Values(pairs), inLeftOrder) {
		switch {
		case candidate.isAmount():
		case candidate.mentions(identifierWords):
			named = append(named, candidate)
		default:
			others = append(others, candidate)
		}
	}
	named = named[:min(len(named), max(maxKeyCandidates/2, maxKeyCandidates-len(others)))]
	return slices.Concat(named, others)[:min(len(named)+len(others), maxKeyCandidates)]
}

// encode numbers the values of both sides, and returns how many there are.
func encode[T comparable](rows [2]int, value func(side, row int) T) (codes [2][]uint32, count int) {
	known := make(map[T]uint32, rows[job.Left])
	for side := range codes {
		codes[side] = make([]uint32, rows[side])
		for row := range codes[side] {
			v := value(side, row)
			code, seen := known[v]
			if !seen {
				code = uint32(len(known))
				known[v] = code
			}
			codes[side][row] = code
		}
	}
	return codes, len(known)
}

// with returns the key that has one more column.
func (k *key) with(added *pair) *key {
	rows := [2]int{len(added.sides[job.Left].cells), len(added.sides[job.Right].cells)}
	if added.codes[job.Left] == nil {
		added.codes, _ = encode(rows, func(side, row int) string { return added.form(side, row) })
	}
	longer := &key{pairs: slices.SortedFunc(slices.Values(append(slices.Clone(k.pairs), added)), inLeftOrder), rows: rows}
	var count int
	longer.codes, count = encode(rows, func(side, row int) uint64 {
		if k.pairs == nil {
			return uint64(added.codes[side][row])
		}
		return uint64(k.codes[side][row])<<32 | uint64(added.codes[side][row])
	})
	firstRows := make([][2]int, count) // from 1
	for side, codes := range longer.codes {
		for row, code := range codes {
			if first := &firstRows[code][side]; *first == 0 {
				*first = row + 1
			} else if added.sides[side].combined {
				longer.rows[side]--
			} else {
				longer.repeats[side]++
			}
		}
	}
	for _, first := range firstRows {
		if first[job.Left] > 0 && first[job.Right] > 0 {
			longer.matches = append(longer.matches, [2]int{first[job.Left] - 1, first[job.Right] - 1})
		}
	}
	return longer
}

func (k *key) sameColumns(other *key) bool { return slices.Equal(k.pairs, other.pairs) }

// score counts the cells that the key brings together and finds equal. That puts a true key ahead
// of a row number, and of any column that is merely unique.
func (k *key) score(pairs []*pair, complete bool) {
	probes, equal := evenly(k.matches, probeRows), 0
	for _, p := range pairs {
		for _, match := range probes {
			if p.form(job.Left, match[job.Left]) == p.form(job.Right, match[job.Right]) {
				equal++
			}
		}
	}
	// A matched row counts for something even where all else in it changed.
	agreement := (1 + share(equal, len(probes)*len(pairs))) / 2
	k.rating = (agreement*k.trueMatches(complete) + 0.1) * k.uniqueness() * math.Pow(0.97, float64(len(k.pairs)))
	switch first := k.pairs[0]; {
	case len(k.pairs) == 1 && first.mentions("id key pk uuid guid"):
		k.rating *= 1.3
	case slices.ContainsFunc(k.pairs, func(p *pair) bool { return p.mentions(identifierWords) }):
		k.rating *= 1.15
	case first.sides[job.Left].position == 0:
		k.rating *= 1.05
	}
	if !complete && k.repeats != [2]int{} {
		k.rating *= 0.85 // the whole file has many more
	}
	for _, p := range k.pairs {
		if p.isPlainQuantity() && p.sides[job.Left].position > 0 {
			k.rating *= 0.7
		}
	}
}

// trueMatches discounts chance. The starts of two shuffled files share few rows, and a key that
// repeats within them also meets across them, about as often.
func (k *key) trueMatches(complete bool) float64 {
	const margin = 1.5
	if complete {
		return float64(len(k.matches))
	}
	return max(float64(len(k.matches))-margin*float64(k.repeats[job.Left]+k.repeats[job.Right]), 0)
}

func (k *key) uniqueness() float64 {
	return 1 - max(share(k.repeats[job.Left], k.rows[job.Left]), share(k.repeats[job.Right], k.rows[job.Right]))
}

func (k *key) overlap() float64 {
	return share(len(k.matches), min(k.rows[job.Left]-k.repeats[job.Left], k.rows[job.Right]-k.repeats[job.Right]))
}

func (k *key) convincing() bool {
	return k.overlap() >= 0.5 && slices.ContainsFunc(k.pairs, func(p *pair) bool { return p.mentions(identifierWords) })
}

// acceptable goes easier on what is named as an identifier, and on samples too small to meet.
func (k *key) acceptable(complete bool) bool {
	named := len(k.pairs) == 1 && k.pairs[0].mentions(identifierWords)
	unique := k.uniqueness() >= nearlyUnique || named && k.uniqueness() >= 0.75
	return unique && (named || !complete || k.overlap() >= 0.2 || min(k.rows[job.Left], k.rows[job.Right]) == 0)
}
