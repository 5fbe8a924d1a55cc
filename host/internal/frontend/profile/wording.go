package profile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/namelist"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

const aboveTables = "above the first table"

// Wording writes settings as the keys of a job's profile, such as: skip_footer = 1 in [left].
func Wording(j *job.Job) hint.Wording {
	return func(settings ...sdk.Setting) string {
		var words strings.Builder
		for i, s := range settings {
			line, where := Assignment(j, s)
			if words.WriteString(line); i+1 == len(settings) {
				words.WriteString(" " + where)
			} else if _, next := Assignment(j, settings[i+1]); next != where {
				words.WriteString(" " + where + ", and ")
			} else {
				words.WriteString(" and ")
			}
		}
		return strings.TrimSpace(words.String())
	}
}

// Assignment returns the line of a profile that makes a setting, and where it belongs. A setting
// that no key makes stays a flag.
func Assignment(j *job.Job, s sdk.Setting) (line, where string) {
	key := strings.ReplaceAll(s.Name, "-", "_")
	inSide := "in [" + cmp.Or(s.Side, "left] and [right") + "]"
	if line, found := assign[dialect](key, s.Value); found || s.Option {
		if !found {
			line = "options." + Key(s.Name) + " = " + Text(s.Value)
		}
		return line, inSide
	}
	switch key {
	case "no_header":
		return "header = false", inSide
	case "exit_code": // where it suits any profile
		return "exit_code = true", aboveTables
	}
	if line, found := assign[source](strings.TrimPrefix(key, "input_"), s.Value); found {
		return line, inSide
	}
	// The left side's columns are named by the plain key.
	for _, key := range []string{s.Side + "_" + key, key} {
		if line, found := assign[column](key, s.Value); found && s.Column != "" && j.Match == nil {
			return line, "in [rows.columns." + Key(s.Column) + "]"
		}
		for _, home := range homesFor(j) {
			if line, found := assignIn(home.table, cmp.Or(home.keys[key], key), s.Value); found {
				return line, home.where
			}
		}
	}
	return hint.Flags(s), ""
}

// A home is a table that may have a setting's key.
type home struct {
	where string
	table reflect.Type
	keys  map[string]string // by flag, where the two differ
}

func homesFor(j *job.Job) []home {
	first := home{"in [rows]", reflect.TypeFor[rows](), nil}
	if j.Match != nil {
		first = home{"in [match]", reflect.TypeFor[matchTable](), nil}
	}
	return []home{
		first,
		{"in [[explain]]", reflect.TypeFor[bridge](), nil},
		{"in [[summary]]", reflect.TypeFor[summary](), map[string]string{"group": "by"}},
		{"in [tables]", reflect.TypeFor[collection](), map[string]string{"tables": "include", "ignore_tables": "ignore", "rename_tables": "rename"}},
		{"in [[output]]", reflect.TypeFor[output](), map[string]string{"output": "path", "output_dir": "dir", "output_prefix": "prefix", "output_format": "format"}},
		{aboveTables, reflect.TypeFor[document](), nil},
	}
}

func assign[T any](key, value string) (line string, found bool) {
	return assignIn(reflect.TypeFor[T](), key, value)
}

// assignIn writes a flag's value as a table's key takes it. Without a value, it only names the key.
func assignIn(table reflect.Type, key, value string) (line string, found bool) {
	names, fields := keysOf(table)
	at := slices.Index(names, key)
	if at < 0 {
		return "", false
	}
	var t reflect.Type
	if at < len(fields) {
		t = fields[at].Type
	} else {
		t = typeOfRule(ruleKeysOf(table)[at-len(fields)].Type)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == reflect.TypeFor[toggle]() {
		value = cmp.Or(value, "true")
	}
	if value == "" {
		return key, true
	}
	return key + " = " + literalOf(key, t, value), true
}

func typeOfRule(t rule.Type) reflect.Type {
	return reflect.TypeOf(map[rule.Type]any{
		rule.Switch: toggle(true), rule.Number: number(""), rule.Integer: whole(0), rule.Text: text(""), rule.Texts: list{},
	}[t])
}

func literalOf(key string, t reflect.Type, value string) string {
	switch t {
	case reflect.TypeFor[toggle](), reflect.TypeFor[whole]():
		return value
	case reflect.TypeFor[number](), reflect.TypeFor[top]():
		if d, err := decimal.Parse([]byte(value)); err == nil {
			return d.String()
		}
	case reflect.TypeFor[list](), reflect.TypeFor[columns]():
		// Expressions and texts come one to a flag, commas and all.
		names, err := namelist.Parse(value)
		if err != nil || strings.HasSuffix(key, "where") || key == "derive" || key == "null_text" {
			names = []string{value}
		}
		return List(names...)
	case reflect.TypeFor[mapping]():
		if pairs, err := namelist.ParseRenames(value); err == nil {
			var entries []string
			for _, pair := range pairs {
				entries = append(entries, Key(pair[job.Left])+" = "+Text(pair[job.Right]))
			}
			return "{ " + strings.Join(entries, ", ") + " }"
		}
	}
	return Text(value)
}
