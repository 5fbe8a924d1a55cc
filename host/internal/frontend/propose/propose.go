// Package propose drafts a profile from a sample of each source.
package propose

import (
	"slices"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/job"
)

// SampleBytes is how much of each side is worth looking at.
const SampleBytes = 16 << 20

// A proposal is what the samples suggest.
type proposal struct {
	samples [2]exec.Sample
	columns [2][]*column
	pairs   []*pair // in the left side's order
	key     *key    // nil if nothing identifies the rows
	amounts []*amount
	group   *pair
}

// Profile returns a commented profile for two sources, whose locations it writes as they are.
func Profile(sources [2]job.Source, samples [2]exec.Sample, redact func(string) string) string {
	return study(samples).write(sources, redact)
}

func study(samples [2]exec.Sample) *proposal {
	p := &proposal{samples: samples}
	for side, sample := range samples {
		p.columns[side] = columnsOf(sample)
	}
	p.pairByName()
	if p.key = p.findKey(p.pairs); p.key == nil || !p.key.convincing() {
		// The key itself may have been renamed.
		p.key = p.findKey(slices.Concat(p.pairs, p.pairsByValues()))
	}
	if p.key != nil {
		p.adopt(p.key.pairs)
		p.pairByRows()
	}
	p.pairBySimilarName()
	slices.SortFunc(p.pairs, inLeftOrder)
	p.findAmounts()
	p.findGroup()
	return p
}

func (p *proposal) complete() bool {
	return p.samples[job.Left].Complete && p.samples[job.Right].Complete
}

func (p *proposal) inKey(candidate *pair) bool {
	return p.key != nil && slices.Contains(p.key.pairs, candidate)
}
