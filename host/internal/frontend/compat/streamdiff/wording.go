package streamdiff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/sdk"
)

// Wording writes settings as the keys of a config. Those that it has no key for stay flags.
func Wording(settings ...sdk.Setting) string {
	words := make([]string, len(settings))
	for i, s := range settings {
		words[i] = word(s)
	}
	return strings.Join(words, " and ")
}

func word(s sdk.Setting) string {
	dialect := map[string]string{"delimiter": "delimiter", "encoding": "encoding", "quote": "quotechar", "escape": "escapechar"}
	comparison := map[string]string{
		"trim": "trim_whitespace", "ignore-case": "case_insensitive", "null-equal": "treat_null_as_equal",
		"numeric": "normalize_numeric_values", "null-as-zero": "treat_null_as_zero_for_numeric", "boolean": "normalize_boolean_values",
		"tolerance": "numeric_tolerance", "decimal-places": "numeric_decimal_places",
	}
	switch {
	case dialect[s.Name] != "":
		value := strconv.Quote(s.Value)
		if s.Value == "none" {
			value = "null"
		}
		if s.Side == "" {
			return dialect[s.Name] + ": " + value + " under csv.left and csv.right"
		}
		return "csv." + s.Side + "." + dialect[s.Name] + ": " + value
	case comparison[s.Name] != "":
		return "comparison." + comparison[s.Name] + ": " + cmp.Or(s.Value, "true")
	case s.Option || TakesFlag(s.Name) && s.Column == "":
		return hint.Flags(s)
	}
	return hint.Flags(s) + " (without --config)"
}

// TakesFlag reports whether one of diff's flags may join a config. The others would change the
// comparison in ways that the config's summary does not show.
func TakesFlag(flag string) bool {
	bare := strings.TrimPrefix(strings.TrimPrefix(flag, "left-"), "right-")
	return slices.Contains(strings.Fields(`help version log-level config file chunk-size size sample-size sample-seed verify
		encoding format input-format option input-option exit-code no-progress output-dir output-prefix output-format json
		output sink sink-option escape-formulas evidence dismiss differences-layout workers temp-dir spark spark-conf memory`), bare)
}
