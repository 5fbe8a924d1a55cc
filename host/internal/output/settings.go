package output

import (
	"encoding/json"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
)

// settings is the effective configuration of a row diff that had no config file. Where a config
// has a name for a setting, that name is used. Resources are left out, as they change no result.
type settings struct {
	CSV        sides[map[string]string] `json:"csv"`
	Comparison struct {
		rules
		Columns        map[string]rules `json:"columns,omitempty"`
		Verify         bool             `json:"verify"`
		StrictNulls    bool             `json:"strict_nulls,omitzero"`
		PairDuplicates bool             `json:"pair_duplicates,omitzero"`
	} `json:"comparison"`
	Sampling struct {
		Size int64 `json:"size"`
		Seed int64 `json:"seed"`
	} `json:"sampling"`
	Performance struct{}        `json:"performance"`
	Output      outputSettings  `json:"output"`
	Files       sides[string]   `json:"files"`
	Keys        sides[[]string] `json:"keys"`
	Compare     sides[[]string] `json:"compare"`
}

type sides[T any] struct {
	Left  T `json:"left"`
	Right T `json:"right"`
}

func sidesOf[T any](both [2]T) sides[T] { return sides[T]{both[job.Left], both[job.Right]} }

type outputSettings struct {
	Directory      string `json:"directory,omitempty"`
	Prefix         string `json:"prefix,omitempty"`
	FullRows       bool   `json:"include_full_rows"`
	Normalized     bool   `json:"include_normalized_values"`
	Layout         string `json:"differences_layout"`
	EscapeFormulas bool   `json:"escape_formulas,omitempty"`
}

type rules struct {
	Trim              bool          `json:"trim_whitespace"`
	IgnoreCase        bool          `json:"case_insensitive"`
	NullEqual         bool          `json:"treat_null_as_equal"`
	Numeric           bool          `json:"normalize_numeric_values"`
	NullAsZero        bool          `json:"treat_null_as_zero_for_numeric,omitzero"`
	DecimalPlaces     *int          `json:"numeric_decimal_places,omitzero"`
	Tolerance         string        `json:"numeric_tolerance,omitzero"`
	RelativeTolerance string        `json:"relative_tolerance,omitzero"`
	Boolean           bool          `json:"normalize_boolean_values,omitzero"`
	DecimalComma      sides[bool]   `json:"decimal_comma,omitzero"`
	Thousands         sides[string] `json:"thousands,omitzero"`
	DateLayout        sides[string] `json:"date_layout,omitzero"`
	Accounting        sides[bool]   `json:"accounting,omitzero"`
	TimeZone          sides[string] `json:"time_zone,omitzero"`
	SignificantDigits int           `json:"significant_digits,omitzero"`
	TimeTolerance     string        `json:"time_tolerance,omitzero"`
	Unicode           bool          `json:"unicode,omitzero"`
	JSONValues        bool          `json:"json_values,omitzero"`
	Unguard           bool          `json:"unguard,omitzero"`
	NullTexts         []string      `json:"null_text,omitempty"`
}

func rulesOf(r job.Rules) rules {
	shown := rules{
		Trim: r.Trim, IgnoreCase: r.IgnoreCase, NullEqual: r.NullEqual, NullAsZero: r.NullAsZero, Boolean: r.Boolean,
		Numeric:   r.Numeric || r.Tolerance != "" || r.RelativeTolerance != "",
		Tolerance: r.Tolerance, RelativeTolerance: r.RelativeTolerance,
		DecimalComma: sidesOf(r.DecimalComma), Thousands: sidesOf(r.Thousands), DateLayout: sidesOf(r.DateLayout),
		Accounting: sidesOf(r.Accounting), TimeZone: sidesOf(r.TimeZone), SignificantDigits: r.SignificantDigits, TimeTolerance: r.TimeTolerance,
		Unicode: r.Unicode, JSONValues: r.JSONValues, Unguard: r.Unguard, NullTexts: r.NullTexts.All(),
	}
	if r.Round {
		shown.DecimalPlaces = &r.DecimalPlaces
	}
	return shown
}

func settingsOf(run *result.Run, words Words) []byte {
	options := [2]map[string]string{{}, {}}
	for side, own := range run.Options {
		for name, value := range own {
			options[side][name] = words.Redact(value)
		}
	}
	rows := run.Job.Rows
	s := settings{
		CSV: sidesOf(options), Output: outputSettingsOf(run.Job),
		Files:   sides[string]{run.Inputs[job.Left].Location, run.Inputs[job.Right].Location},
		Keys:    sides[[]string]{[]string{}, []string{}},
		Compare: sides[[]string]{[]string{}, []string{}},
	}
	s.Sampling.Size, s.Sampling.Seed = rows.SampleSize, rows.SampleSeed
	s.Comparison.rules, s.Comparison.Verify, s.Comparison.Columns = rulesOf(rows.Rules), rows.Verify, map[string]rules{}
	s.Comparison.StrictNulls, s.Comparison.PairDuplicates = rows.StrictNulls, rows.PairDuplicates
	for name, own := range rows.ColumnRules {
		s.Comparison.Columns[name] = rulesOf(own)
	}
	for _, pair := range rows.Key {
		s.Keys.Left, s.Keys.Right = append(s.Keys.Left, pair[job.Left]), append(s.Keys.Right, pair[job.Right])
	}
	for _, column := range run.RowDiff().Columns {
		s.Compare.Left, s.Compare.Right = append(s.Compare.Left, column.Left), append(s.Compare.Right, column.Right)
	}
	encoded, _ := json.Marshal(s) // it holds only strings, numbers and switches
	return encoded
}

func outputSettingsOf(j *job.Job) outputSettings {
	layout := j.Rows.Layout
	s := outputSettings{FullRows: !layout.OmitRows, Normalized: layout.Normalized, Layout: "cell"}
	if layout.RowPerKey {
		s.Layout = "key"
	}
	if at := slices.IndexFunc(j.Outputs, func(o job.Output) bool { return o.Directory != "" }); at >= 0 {
		s.Directory, s.Prefix, s.EscapeFormulas = j.Outputs[at].Directory, j.Outputs[at].Prefix, j.Outputs[at].EscapeFormulas
	}
	return s
}
