package rowdiff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// A ruleSet is a job's rules, checked and compiled.
type ruleSet struct {
	common columnRules
	own    []columnRules // in name order, so that errors do not vary
}

type columnRules struct {
	rule, keyRule *rule.Rule
	// named is the name that the rules were given for, and empty for the common ones.
	named string
}

func compileRules(spec *job.Rows) (set ruleSet, err error) {
	if set.common, err = compileRule("", spec.Rules); err != nil {
		return set, err
	}
	for _, name := range slices.Sorted(maps.Keys(spec.ColumnRules)) {
		own, err := compileRule(name, spec.ColumnRules[name])
		if err != nil {
			return set, fmt.Errorf("column %q: %w", name, err)
		}
		set.own = append(set.own, own)
	}
	return set, nil
}

func compileRule(column string, rules job.Rules) (columnRules, error) {
	compiled, err := rule.New(rules)
	if err != nil {
		return columnRules{}, err
	}
	return columnRules{compiled, compiled.ForKey(), column}, nil
}

func (r columnRules) withTypes(left, right sdk.Field) columnRules {
	typed := r.rule.Typed(left, right)
	return columnRules{typed, typed.ForKey(), r.named}
}

// rulesInForce lists the common rules, then those that name a column, then the other settings
// that change what is equal.
func (e *Engine) rulesInForce() []sdk.Setting {
	settings := rule.InForce(e.spec.Rules)
	for _, own := range e.rules.own {
		for _, setting := range rule.Overrides(e.spec.Rules, e.spec.ColumnRules[own.named]) {
			setting.Column = own.named
			settings = append(settings, setting)
		}
	}
	if e.spec.StrictNulls && e.nullable {
		settings = append(settings, sdk.Setting{Name: "strict-nulls"})
	}
	if e.spec.PairDuplicates {
		settings = append(settings, sdk.Setting{Name: "pair-duplicates"})
	}
	return settings
}

// Rule returns how the column's cells are read and compared.
func (r columnRules) Rule() *rule.Rule { return r.rule }
