package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

func ruleFlag(s rule.Setting) string { return strings.ReplaceAll(s.Name, "_", "-") }

func ruleIndex(flag string) int {
	return slices.IndexFunc(rule.Settings(), func(s rule.Setting) bool { return ruleFlag(s) == flag || s.Name == flag })
}

// ruleFlags has a flag for each of some rules, in a struct made from package rule's settings.
type ruleFlags struct {
	kong.Plugins
	settings []rule.Setting
}

func newRuleFlags() ruleFlags { return flagsOfRules("Rules:", rule.Settings()) }

// newNotationFlags has only the rules that say how a side spells numbers and dates.
func newNotationFlags() ruleFlags { return flagsOfRules("Notations:", profile.NotationSettings()) }

func flagsOfRules(group string, settings []rule.Setting) ruleFlags {
	var fields []reflect.StructField
	for i, s := range settings {
		field := reflect.StructField{Name: "Rule" + strconv.Itoa(i), Type: reflect.TypeFor[[]string]()}
		placeholder := "TEXT"
		switch s.Type {
		case rule.Switch:
			field.Type = reflect.TypeFor[bool]()
		case rule.Number, rule.Integer:
			placeholder = "N"
		}
		field.Tag = reflect.StructTag(fmt.Sprintf(`group:%q name:%q placeholder:%q sep:"none" help:%q`, group, ruleFlag(s), placeholder, s.Help))
		fields = append(fields, field)
	}
	return ruleFlags{kong.Plugins{reflect.New(reflect.StructOf(fields)).Interface()}, settings}
}

// rules returns what the flags set.
func (f *ruleFlags) rules() (job.Rules, error) {
	var given []givenFlag
	for i, s := range f.settings {
		switch value := reflect.ValueOf(f.Plugins[0]).Elem().Field(i).Interface().(type) {
		case bool:
			if value {
				given = append(given, givenFlag{ruleFlag(s), "true"})
			}
		case []string:
			for _, text := range value {
				given = append(given, givenFlag{ruleFlag(s), text})
			}
		}
	}
	return withRules(job.Rules{}, given, rule.Set)
}

// applyRules gives a column with rules of its own the common ones first.
func (f *rowFlags) applyRules(rows *job.Rows) (err error) {
	if rows.Rules, err = f.rules(); err != nil {
		return err
	}
	var columns []string
	own := map[string][]givenFlag{}
	for _, text := range f.Rule {
		names, setting, err := parseColumnRule(text)
		if err != nil {
			return err
		}
		for _, name := range names {
			if own[name] == nil {
				columns = append(columns, name)
			}
			own[name] = append(own[name], setting)
		}
	}
	rows.ColumnRules = map[string]job.Rules{}
	for _, name := range columns {
		if rows.ColumnRules[name], err = withRules(rows.Rules, own[name], rule.SetNamed); err != nil {
			return fmt.Errorf("--rule for %s: %w", name, err)
		}
	}
	return nil
}

// withRules applies settings in the order of rule.Settings, so that one for a side outranks one
// for both wherever it stands.
func withRules(rules job.Rules, settings []givenFlag, set func(*job.Rules, string, string) error) (job.Rules, error) {
	slices.SortStableFunc(settings, func(a, b givenFlag) int { return ruleIndex(a.flag) - ruleIndex(b.flag) })
	for _, s := range settings {
		if rule.Settings()[ruleIndex(s.flag)].Type == rule.Switch {
			s.value = cmp.Or(s.value, "true")
		}
		if err := set(&rules, s.flag, s.value); err != nil {
			return rules, fmt.Errorf("--%s: %w", s.flag, err)
		}
	}
	_, err := rule.New(rules)
	return rules, err
}

// parseColumnRule reads COLUMNS:RULE[=VALUE]. Names and date layouts may both hold colons, so the
// colon that counts is the one before a rule's name.
func parseColumnRule(text string) (names []string, setting givenFlag, err error) {
	var unknown string
	for i := range len(text) {
		if text[i] != ':' {
			continue
		}
		name, value, assigned := strings.Cut(text[i+1:], "=")
		at := ruleIndex(name)
		if at < 0 {
			unknown = cmp.Or(unknown, name)
			continue
		}
		s := rule.Settings()[at]
		if !assigned && s.Type != rule.Switch {
			return nil, setting, fmt.Errorf("--rule %q: %s needs =VALUE", text, name)
		}
		names, err = parseNames("rule", text[:i])
		return names, givenFlag{ruleFlag(s), value}, err
	}
	var known []string
	for _, s := range rule.Settings() {
		known = append(known, ruleFlag(s))
	}
	return nil, setting, fmt.Errorf("--rule %q is not a column, a colon and a rule, as in amount:tolerance=0.01%s", text, didYouMean(unknown, known))
}
