package rule

import (
	"slices"
	"strconv"
	"time"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// changeCauses keeps the changes that the whole column bears out.
func changeCauses(changes counts[change], longest [2]int) []sdk.Cause {
	type entry struct {
		kind string
		size int
	}
	// Each entry gets a change that stands for all of its own.
	merged, totals, shifts := map[entry]change{}, counts[entry]{}, 0
	for c, n := range changes {
		e := entry{kind: c.Kind}
		if c.Kind == truncated && c.Size != longest[c.Side] {
			continue
		} else if c.Kind == timeShift || c.Kind == truncated {
			e.size = c.Size
		}
		if other, seen := merged[e]; seen {
			c = c.merge(other)
		} else if c.Kind == timeShift {
			shifts++
		}
		merged[e] = c
		totals.add(e, n)
	}
	var causes []sdk.Cause
	for e, c := range merged {
		causes = append(causes, c.cause(totals[e]))
	}
	return slices.DeleteFunc(causes, func(c sdk.Cause) bool { return c.Kind == timeShift && shifts > maxShifts })
}

func (c change) merge(other change) change {
	if c.Side != other.Side {
		c.Side = noSide
	}
	c.Padded = c.Padded || other.Padded
	c.Size, c.Closeness, c.Rounds = max(c.Size, other.Size), min(c.Closeness, other.Closeness), min(c.Rounds, other.Rounds)
	return c
}

func (c change) cause(count int64) sdk.Cause {
	cause := sdk.Cause{Kind: c.Kind, Count: count, Detail: strconv.Itoa(c.Size)}
	var fix sdk.Setting
	switch {
	case c.Kind == timeShift:
		shift := time.Duration(c.Size) * shiftUnit
		if cause.Detail = datetime.FormatOffset(shift); c.Side == job.Left {
			shift = -shift
		}
		if c.Side != noSide {
			fix = sdk.Setting{Name: "time-zone", Value: "UTC" + datetime.FormatOffset(shift), Side: sideNames[c.Side]}
		}
	case c.Kind == timePrecision && c.Side != noSide:
		spans := [...]string{"1s", "100ms", "10ms", "1ms", "100us", "10us", "1us", "100ns", "10ns", "1ns"}
		fix = sdk.Setting{Name: "time-tolerance", Value: spans[min(c.Closeness, c.Size)]}
	case c.Kind == rounded && c.Size < c.Rounds:
		fix = sdk.Setting{Name: "decimal-places", Value: cause.Detail}
	case c.Kind == rounded:
		fix = sdk.Setting{Name: "tolerance", Value: decimal.New(1, c.Closeness).String()}
	case c.Kind != truncated && c.Kind != timePrecision:
		cause.Detail = ""
	}
	if fix.Name != "" && c.Padded {
		cause.Fix = []sdk.Setting{{Name: "trim"}, fix}
	} else if fix.Name != "" {
		cause.Fix = []sdk.Setting{fix}
	}
	return cause
}
