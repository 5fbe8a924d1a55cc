package streamdiff

import (
	"slices"
	"strings"
)

// firstDefaults are those of csv-stream-diff 0.1.0, in the order in which its summary has them.
const firstDefaults = `
csv:
  left: &dialect {encoding: utf-8-sig, delimiter: ",", quotechar: '"', escapechar: null, newline: ""}
  right: *dialect
comparison: {case_insensitive: false, trim_whitespace: true, treat_null_as_equal: false}
sampling: {size: 0, seed: 12345}
performance:
  chunk_size: 100000
  workers: null
  bucket_count: null
  report_every_rows: 50000
  temp_directory: null
  keep_temp_files: false
  show_progress: true
output: {directory: ./output, prefix: comparison_, include_full_rows: true}
`

// laterDefaults are what version 0.2.5 changes and adds.
const laterDefaults = `
comparison:
  treat_null_as_equal: true
  normalize_numeric_values: true
  treat_null_as_zero_for_numeric: true
  numeric_decimal_places: null
  numeric_tolerance: null
  normalize_boolean_values: true
output: {include_normalized_values: false}
`

// finalDefaults come last in either version.
const finalDefaults = `output: {summary_format: both}`

func defaults(later bool) *value {
	root := newMapping()
	for _, text := range []string{firstDefaults, laterDefaults, finalDefaults} {
		if later || text != laterDefaults {
			layer, _ := new(expander).parse([]byte(text)) // every test of a config parses these
			root.overlay(layer)
		}
	}
	return root
}

// laterKey returns the first key in the user's config that 0.1.0 did not have, if any.
func laterKey(user *value) string {
	first, later := defaults(false), defaults(true)
	for _, section := range []string{"comparison", "output"} {
		for _, key := range user.at(section).keys {
			if slices.Contains(later.at(section).keys, key) && !slices.Contains(first.at(section).keys, key) {
				return section + "." + key
			}
		}
	}
	return ""
}

// laterNote tells the user what the later defaults did that their config does not say.
func laterNote(key string, user *value, c *Config) string {
	rules := c.Job.Rows.Rules
	var loosened []string
	for _, rule := range []struct {
		key string
		on  bool
	}{
		{"treat_null_as_equal", rules.NullEqual}, {"normalize_numeric_values", rules.Numeric},
		{"treat_null_as_zero_for_numeric", rules.NullAsZero}, {"normalize_boolean_values", rules.Boolean},
	} {
		if rule.on && user.at("comparison").members[rule.key] == nil {
			loosened = append(loosened, rule.key)
		}
	}
	note := key + " marks this config as written for a version of csv-stream-diff after 0.1.0, so the later defaults apply"
	if c.Job.Rows.Layout.RowPerKey {
		note += ", with a row of differences for each key"
	}
	if len(loosened) > 0 {
		note += "; they turn on these looser rules: " + strings.Join(loosened, ", ")
	}
	return note
}
