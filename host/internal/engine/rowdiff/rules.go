package rowdiff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A ruleSet is a job's rules, checked and compiled.
type ruleSet struct {
	common *setRule
	own    []*setRule // in name order, so that errors do not vary
}

type setRule struct {
	*rule.Rule
	column string
	// transitive is false where a may equal b, and b equal c, without a equalling c.
	transitive bool
	exact      bool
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

func compileRule(column string, rules job.Rules) (*setRule, error) {
	compiled, err := rule.New(rules)
	transitive := rules.Tolerance == "" && rules.RelativeTolerance == "" && !rules.NullAsZero
	return &setRule{Rule: compiled, column: column, transitive: transitive, exact: rules == job.Rules{}}, err
}
