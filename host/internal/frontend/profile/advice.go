package profile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// adviceOnKey guesses what an unknown key was meant to be, in a table that has the known keys.
func adviceOnKey(name string, known []string) string {
	for _, meant := range append(synonyms(strings.ToLower(name)), suggest.Closest(name, known)) {
		if slices.Contains(known, meant) {
			return fmt.Sprintf("did you mean %q?", meant)
		}
	}
	advice := "choose from " + strings.Join(known, ", ")
	if homes := homesOf(name); homes != nil {
		return "it belongs " + strings.Join(homes, " or ") + ". Here, " + advice
	}
	return advice
}

// synonyms returns the keys for a word that people know from flags or from other tools.
func synonyms(word string) []string {
	for _, pair := range [][2]string{
		{"before source", "left"},
		{"after target", "right"},
		{"file url location dsn filename output", "path"},
		{"title", "name"},
		{"diff", "rows"},
		{"compare summaries", "summary columns"},
		{"bridge bridges", "explain"},
		{"group groups group_by key", "by"},
		{"separator sep", "delimiter"},
		{"ignore exclude", "ignore_columns ignore"},
		{"right right_name renamed", "rename"},
		{"directory folder output_dir", "dir"},
		{"output_prefix", "prefix"},
		{"output_format input_format type", "format"},
		{"sink_option sink_options", "options"},
		{"maximum limit threshold tolerance", "max"},
		{"minimum", "min"},
		{"percent max_share max_pct", "max_percent rank_by"},
		{"layout", "differences_layout"},
		{"pins", "plugins"},
		{"filter", "where"},
		{"no_header", "header"},
		{"ignore_tables", "ignore"},
	} {
		if slices.Contains(strings.Fields(pair[0]), word) {
			return strings.Fields(pair[1])
		}
	}
	return nil
}

// homesOf says where a key is allowed.
func homesOf(name string) (homes []string) {
	if slices.ContainsFunc(rule.Settings(), func(s rule.Setting) bool { return s.Name == name }) {
		return []string{"in [rows]", "in [rows.columns.NAME]"}
	}
	if side, key, _ := strings.Cut(name, "_"); side == "left" || side == "right" {
		if keys, _ := keysOf(reflect.TypeFor[source]()); slices.Contains(keys, key) {
			return []string{fmt.Sprintf("in [%s], as %q", side, key)}
		}
	}
	tables, fields := keysOf(reflect.TypeFor[document]())
	if slices.Contains(tables, name) {
		homes = append(homes, aboveTables)
	}
	for i, field := range fields {
		t, header := field.Type, "["+tables[i]+"]"
		if t.Kind() == reflect.Slice {
			header = "[" + header + "]"
		}
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Struct {
			if keys, _ := keysOf(t); slices.Contains(keys, name) {
				homes = append(homes, "in "+header)
			}
		}
	}
	return homes
}
