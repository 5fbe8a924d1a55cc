package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

func ruleFlag(s rule.Setting) string { return strings.ReplaceAll(s.Name, "_", "-") }

func ruleIndex(flag string) int {
	return slices.IndexFunc(rule.Settings(), func(s rule.Setting) bool { return ruleFlag(s) == flag || s.Name == flag })
}

func isRuleFlag(flag string) bool { return ruleIndex(flag) >= 0 }

// ruleFlags returns a kong struct with a flag for each rule. Their values are taken as the flags
// are observed.
func ruleFlags() any {
	var fields []reflect.StructField
	for i, s := range rule.Settings() {
		field := reflect.StructField{Name: "Rule" + strconv.Itoa(i), Type: reflect.TypeFor[string]()}
		placeholder := "N"
		switch s.Type {
		case rule.Switch:
			field.Type = reflect.TypeFor[bool]()
		case rule.Text:
			placeholder = "TEXT"
		}
		field.Tag = reflect.StructTag(fmt.Sprintf(`group:"Rules:" name:%q placeholder:%q help:%q`, ruleFlag(s), placeholder, s.Help))
		fields = append(fields, field)
	}
	return reflect.New(reflect.StructOf(fields)).Interface()
}

// applyRules gives a column with rules of its own the common ones first.
func (f *rowFlags) applyRules(rows *job.Rows) (err error) {
	common := slices.DeleteFunc(slices.Clone(f.given), func(g givenFlag) bool { return !isRuleFlag(g.flag) })
	if rows.Rules, err = withRules(job.Rules{}, common); err != nil {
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
			isKey := slices.ContainsFunc(rows.Key, func(p job.Pair) bool { return sameName(p[job.Left], name) })
			if isKey && setting.flag != "trim" && setting.flag != "ignore-case" {
				return fmt.Errorf("--rule %q: %s is a key column, and only trim and ignore-case reach keys", text, name)
			}
			if own[name] == nil {
				columns = append(columns, name)
			}
			own[name] = append(own[name], setting)
		}
	}
	rows.ColumnRules = map[string]job.Rules{}
	for _, name := range columns {
		if rows.ColumnRules[name], err = withRules(rows.Rules, own[name]); err != nil {
			return fmt.Errorf("--rule for %s: %w", name, err)
		}
	}
	return nil
}

// withRules applies settings in the order of rule.Settings, so that one for a side outranks one
// for both wherever it stands.
func withRules(rules job.Rules, settings []givenFlag) (job.Rules, error) {
	slices.SortStableFunc(settings, func(a, b givenFlag) int { return ruleIndex(a.flag) - ruleIndex(b.flag) })
	for _, s := range settings {
		if rule.Settings()[ruleIndex(s.flag)].Type == rule.Switch {
			s.value = cmp.Or(s.value, "true")
		}
		if err := rule.Set(&rules, s.flag, s.value); err != nil {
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
