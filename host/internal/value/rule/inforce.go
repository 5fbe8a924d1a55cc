package rule

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// InForce returns the settings that would make some rules.
func InForce(r job.Rules) (settings []sdk.Setting) {
	add := func(name, side, value string) {
		if value != "" {
			settings = append(settings, sdk.Setting{Name: name, Side: side, Value: value})
		}
	}
	toggle := func(name, side string, on bool) {
		if on {
			settings = append(settings, sdk.Setting{Name: name, Side: side})
		}
	}
	toggle("trim", "", r.Trim)
	toggle("ignore-case", "", r.IgnoreCase)
	toggle("unicode", "", r.Unicode)
	toggle("unguard", "", r.Unguard)
	toggle("json-values", "", r.JSONValues)
	toggle("null-equal", "", r.NullEqual)
	toggle("null-as-zero", "", r.NullAsZero)
	for _, text := range r.NullTexts.All() {
		add("null-text", "", text)
	}
	toggle("boolean", "", r.Boolean)
	toggle("numeric", "", r.Numeric)
	add("tolerance", "", r.Tolerance)
	add("relative-tolerance", "", r.RelativeTolerance)
	if r.Round {
		add("decimal-places", "", strconv.Itoa(r.DecimalPlaces))
	}
	if r.SignificantDigits > 0 {
		add("significant-digits", "", strconv.Itoa(r.SignificantDigits))
	}
	eachSide("decimal-comma", r.DecimalComma, toggle)
	eachSide("thousands", r.Thousands, add)
	eachSide("accounting", r.Accounting, toggle)
	eachSide("date-layout", r.DateLayout, add)
	eachSide("time-zone", r.TimeZone, add)
	add("time-tolerance", "", r.TimeTolerance)
	return settings
}

func eachSide[T comparable](name string, values [2]T, add func(name, side string, value T)) {
	if values[job.Left] == values[job.Right] {
		add(name, "", values[job.Left])
		return
	}
	for side, value := range values {
		add(name, sideNames[side], value)
	}
}

// Overrides returns the settings that would turn common rules into a column's own. One that is
// turned off has the value "false".
func Overrides(common, own job.Rules) (settings []sdk.Setting) {
	before, after := InForce(common), InForce(own)
	for _, s := range after {
		if !slices.Contains(before, s) || own.Named.Has(strings.ReplaceAll(s.Name, "-", "_")) {
			settings = append(settings, s)
		}
	}
	for _, s := range before {
		if !slices.ContainsFunc(after, func(other sdk.Setting) bool { return other.Name == s.Name }) {
			s.Value = "false"
			settings = append(settings, s)
		}
	}
	return settings
}
