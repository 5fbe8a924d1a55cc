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

// suspicions tells of the amounts whose points seem to group thousands.
func (e *Engine) suspicions() (suspicions []sdk.Suspicion) {
	rows, seen := [2][][][]byte{e.inputs[job.Left].FirstRows(), e.inputs[job.Right].FirstRows()}, map[int]bool{}
	for _, m := range e.measures {
		if seen[m.sum.cell] {
			continue
		}
		seen[m.sum.cell] = true
		found := slices.Concat(e.suspectGrouping(m.sum, job.Left, rows[job.Left]), e.suspectGrouping(m.sum, job.Right, rows[job.Right]))
		for i := 0; len(found) == len(rows) && i < len(found); i++ {
			found[i].Fix[0].Side = "" // one setting settles both
		}
		suspicions = append(suspicions, found...)
	}
	return suspicions
}

func (e *Engine) suspectGrouping(sum column, side int, rows [][][]byte) []sdk.Suspicion {
	position := sum.Position[side]
	var amounts, others [][]byte
	for _, row := range rows {
		if position < len(row) && !e.inputs[side].Derived(position) {
			amounts, others = append(amounts, row[position]), append(append(others, row[:position]...), row[position+1:]...)
		}
	}
	if suspicion, found := sum.Rule().Side(side).SuspectGrouping(sum.Name[side], amounts, others); found {
		return []sdk.Suspicion{suspicion}
	}
	return nil
}
