package bridge

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// noiseWarnings tells of the columns in which nothing contributes but the noise of floats.
func (e *Engine) noiseWarnings(tallies []measureTally) (warnings []hint.Message) {
	warned := map[int]bool{}
	for i, t := range tallies {
		sum := e.measures[i].sum
		if t.contributions == 0 || t.contributions > t.noise[job.Left]+t.noise[job.Right] || warned[sum.cell] {
			continue
		}
		warned[sum.cell] = true
		var fix []sdk.Setting
		for side, in := range e.inputs {
			if t.noise[side] > 0 && slices.ContainsFunc(in.Format.Options, func(o sdk.Option) bool { return o.Name == "digits" }) {
				fix = append(fix, sdk.Setting{Name: "digits", Value: "15", Option: true, Side: in.Side})
			}
		}
		warning := hint.Say(fmt.Sprintf("the amounts of column %q differ only past the 15 digits that a float keeps", sum.Name[job.Left]))
		if fix != nil {
			warning = warning.Say("; try ", fix...)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// suspicions looks at the first rows of each side for amounts whose points group thousands.
func (e *Engine) suspicions() (suspicions []sdk.Suspicion) {
	for side, in := range e.inputs {
		rows, seen := in.FirstRows(), map[int]bool{}
		for _, m := range e.measures {
			position := m.sum.Position[side]
			if seen[position] || in.Derived(position) {
				continue
			}
			seen[position] = true
			var amounts, others [][]byte
			for _, row := range rows {
				if position < len(row) {
					amounts, others = append(amounts, row[position]), append(append(others, row[:position]...), row[position+1:]...)
				}
			}
			if suspicion, found := m.sum.Rule().Side(side).SuspectGrouping(m.sum.Name[side], amounts, others); found {
				suspicion.Side = in.Side
				suspicions = append(suspicions, suspicion)
			}
		}
	}
	return suspicions
}
