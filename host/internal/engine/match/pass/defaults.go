package pass

import (
	"context"

	"github.com/tieout/tieout/host/internal/job"
)

// The default passes, in order.
const (
	referencePass = iota
	mentionPass
	numberPass
	namePass
	batchPass
	combinationPass
	amountPass
)

func defaultNames() []string {
	return []string{job.ByReference, job.ByMention, "number", "name", job.ByBatch, job.ByCombination, job.ByAmount}
}

// How far the default passes reach, unless the user gives the days.
const (
	nearDays    = 2
	monthDays   = 30
	quarterDays = 92
	// maxRounds bounds how often the later passes run, each time on fewer rows and knowing more.
	maxRounds = 3
	// Another round follows one that matched over one in leastGain of the open rows.
	leastGain = 8
)

// reach returns the limits of a default pass: the days that the user gave, or else its own.
func (m *Matcher) reach(days int) limits {
	return limits{m.plan.window(job.Window{Given: !m.plan.Window.Given, Days: days}), m.plan.Tolerance}
}

// within is reach for a step that keeps to its own days if those are fewer.
func (m *Matcher) within(days int) limits {
	lim := m.reach(days)
	lim.days = min(lim.days, int32(days))
	return lim
}

func (m *Matcher) runDefaults(ctx context.Context) {
	running := func(pass int32) bool {
		m.pass = pass
		return m.open.bothHaveRows() && ctx.Err() == nil
	}
	anyDate := limits{anyDays, m.plan.Tolerance}
	if running(referencePass) {
		m.byReference(m.open, anyDate, true)
		m.settle()
		m.dropMatched()
	}
	if running(mentionPass) {
		m.byQuotation(m.open, anyDate, m.referenceOf, m.mentionedAnywhere)
		m.settle()
	}
	if !running(numberPass) {
		return
	}
	m.gatherEvidence()
	m.byNumber()
	m.findDocumentNumbers()
	m.history.reset(len(m.evidence.names.parties))
	notes := len(m.rivals.notes)
	if running(namePass) {
		m.byName()
	}
	if running(batchPass) {
		m.byLikelyBatches(smallBatch + 1) // these teach what the small ones are judged by
	}
	for range maxRounds {
		before := len(m.open[job.Left]) + len(m.open[job.Right])
		m.forgetNotes(notes)
		if running(namePass) {
			m.byName()
		}
		if running(batchPass) {
			m.byLikelyBatches(2)
		}
		if running(combinationPass) {
			m.byRelatedCombination(ctx)
		}
		if running(amountPass) {
			m.byLoneAmount()
		}
		if matched := before - len(m.open[job.Left]) - len(m.open[job.Right]); matched*leastGain <= before {
			return
		}
	}
}
