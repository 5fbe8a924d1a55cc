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
