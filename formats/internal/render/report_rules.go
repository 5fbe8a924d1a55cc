package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// rules lists the settings that loosened the comparison, since "equal" means less under them.
func (b *builder) rules() []phrase {
	var settings struct {
		Comparison map[string]any `json:"comparison"`
	}
	decoder := json.NewDecoder(strings.NewReader(string(b.run.Settings)))
	decoder.UseNumber()
	if decoder.Decode(&settings) != nil {
		return nil
	}
	columns, _ := settings.Comparison["columns"].(map[string]any)
	delete(settings.Comparison, "columns")
	delete(settings.Comparison, "verify")
	rules := b.settingsOn(settings.Comparison)
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		own, _ := columns[name].(map[string]any)
		shown := join(b.settingsOn(own), ", ")
		if shown == nil {
			shown = say("exact text")
		}
		rules = append(rules, say(b.value(name), " (", shown, ")"))
	}
	return rules
}

func (b *builder) settingsOn(settings map[string]any) (on []phrase) {
	add := func(name string, value any) {
		switch value := value.(type) {
		case bool:
			if value {
				on = append(on, say(name))
			}
		case string, json.Number:
			if value != "" {
				on = append(on, say(name+" ", b.value(fmt.Sprint(value))))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		name := ruleName(key)
		if sides, bySide := settings[key].(map[string]any); bySide {
			add("left "+name, sides["left"])
			add("right "+name, sides["right"])
		} else {
			add(name, settings[key])
		}
	}
	return on
}

// ruleName names a rule as its flag does, where the settings have csv-stream-diff's name for it.
func ruleName(setting string) string {
	flags := map[string]string{
		"trim_whitespace": "trim", "case_insensitive": "ignore case", "treat_null_as_equal": "null equal",
		"normalize_numeric_values": "numeric", "treat_null_as_zero_for_numeric": "null as zero",
		"numeric_decimal_places": "decimal places", "numeric_tolerance": "tolerance", "normalize_boolean_values": "boolean",
	}
	return cmp.Or(flags[setting], strings.ReplaceAll(setting, "_", " "))
}

func (b *builder) diagnosis(cause sdk.Cause, counted phrase) phrase {
	verb := " differ"
	if cause.Count == 1 {
		verb = " differs"
	}
	found := say(counted, verb+" only in "+escape(strings.ReplaceAll(cause.Kind, "_", " "), b.cell, false, isHidden))
	if cause.Option == "" {
		return found
	}
	return say(found, "; try ", b.option(cause.Option))
}

// option shows flags to try, or for a profile the keys that stand for them.
func (b *builder) option(flags string) phrase {
	if b.run.Command != "run" {
		return b.sentence(flags)
	}
	var keys []string
	for flag := range strings.SplitSeq(strings.TrimPrefix(flags, "--"), " --") {
		key, value, hasValue := strings.Cut(flag, " ")
		if key = strings.ReplaceAll(key, "-", "_"); hasValue {
			key += ` = "` + strings.Trim(value, `"`) + `"`
		}
		keys = append(keys, key)
	}
	return b.sentence(strings.Join(keys, ", "))
}
