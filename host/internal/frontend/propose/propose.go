// Package propose drafts a profile from a sample of each source.
package propose

import (
	"slices"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/job"
)

// SampleBytes is how much of each side is worth looking at.
const SampleBytes = 16 << 20

// A Request is two sources, whose locations are written as they are, and their samples.
type Request struct {
	Sources [2]job.Source
	Samples [2]exec.Sample
	// Gate turns on the checks that any difference fails.
	Gate bool
	// Redact hides secrets.
	Redact func(string) string
}

// A proposal is what the samples suggest.
type proposal struct {
	Request
	// footers has the evidence for each side's skip_footer, where the proposal added that.
	footers [2]string
	columns [2][]*column
	pairs   []*pair // in the left side's order
	key     *key    // nil if nothing identifies the rows
	amounts []*amount
	group   *pair
}

// Profile returns a commented profile that compares two tables.
func Profile(r Request) string { return study(r).write() }

func newProposal(r Request) *proposal {
	p := &proposal{Request: r}
	for side := range p.Samples {
		p.skipTotals(side)
		p.columns[side] = columnsOf(p.Samples[side])
		for _, c := range p.columns[side] {
			c.combined = len(p.Sources[side].Shape.SumDuplicates) > 0
		}
	}
	return p
}

func study(r Request) *proposal {
	p := newProposal(r)
	p.pairByName()
	if p.key = p.declaredKey(); p.key == nil {
		p.key = p.guessKey()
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
	return p.Samples[job.Left].Complete && p.Samples[job.Right].Complete
}

func (p *proposal) inKey(candidate *pair) bool {
	return p.key != nil && slices.Contains(p.key.pairs, candidate)
}
