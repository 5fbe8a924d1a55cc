package output

import (
	"slices"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/sdk"
)

// Words say how a run's messages are written for its user.
type Words struct {
	Wording hint.Wording
	// Redact hides secrets.
	Redact func(string) string
}

// Say writes one message.
func (w Words) Say(m hint.Message) string { return w.Redact(m.In(w.Wording)) }

// Present returns a run as renderers and sinks take it.
func Present(run *result.Run, words Words) *sdk.Output {
	j := run.Job
	out := &sdk.Output{
		Command: j.Command, Title: j.Title, Settings: j.Settings, Inputs: run.Inputs,
		Verdict: run.Verdict, Checks: run.Checks, Tables: run.Tables,
		Rows: run.RowDiff(),
	}
	for _, s := range run.Summaries {
		out.Summaries = append(out.Summaries, s.Summary)
	}
	if run.Bridges != nil {
		out.Bridges = run.Bridges.Formatted
	}
	if run.Match != nil {
		out.Match = run.Match.Match
	}
	if len(run.Checks) > 0 {
		out.Tables = append(slices.Clip(out.Tables), checksTable(run.Checks))
	}
	for _, warning := range run.Warnings {
		out.Warnings = append(out.Warnings, words.Say(warning))
	}
	for _, s := range run.Suspicions {
		if s.Evidence = words.Redact(s.Evidence); len(s.Fix) > 0 {
			s.Advice = words.Wording(s.Fix...)
		}
		out.Suspicions = append(out.Suspicions, s)
	}
	if out.Rows != nil {
		if len(out.Settings) == 0 {
			out.Settings = settingsOf(run, words)
		}
		words.advise(out.Rows.KeyCauses)
		for _, column := range out.Rows.Columns {
			words.advise(column.Causes)
		}
	}
	if run.Collection != nil {
		presentCollection(out, run, words)
	}
	return out
}

func (w Words) advise(causes []sdk.Cause) {
	for i, cause := range causes {
		if len(cause.Fix) > 0 {
			causes[i].Advice = w.Wording(cause.Fix...)
		}
	}
}
