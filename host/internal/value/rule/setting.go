package rule

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

// A Type says what values a Setting takes.
type Type int

// The types of setting.
const (
	Switch  Type = iota // true or false
	Number              // a decimal, as typed
	Integer             // a whole number
	Text
)

// A Setting is one rule in text form. Its flag is its name with hyphens for underscores.
type Setting struct {
	Name string
	Type Type
	Help string
	set  func(rules *job.Rules, value string) error
}

// Settings lists every setting. One for both sides comes before those for one side, so that
// applying them in this order lets the narrower one win.
func Settings() []Setting {
	all := []Setting{
		toggle("trim", "Ignore white space around keys and values.", func(r *job.Rules) *bool { return &r.Trim }),
		toggle("ignore_case", "Ignore letter case in keys and values.", func(r *job.Rules) *bool { return &r.IgnoreCase }),
		toggle("null_equal", "Treat blank, null, none, nan, na and n/a as equal.", func(r *job.Rules) *bool { return &r.NullEqual }),
		toggle("null_as_zero", "Count a null that faces a number as 0, if nulls are equal.", func(r *job.Rules) *bool { return &r.NullAsZero }),
		toggle("boolean", "Equate true, t, yes, y and 1, and false, f, no, n and 0.", func(r *job.Rules) *bool { return &r.Boolean }),
		toggle("numeric", "Compare numbers by value.", func(r *job.Rules) *bool { return &r.Numeric }),
		tolerance("tolerance", "Accept numbers at most this far apart.", func(r *job.Rules) *string { return &r.Tolerance }),
		tolerance("relative_tolerance", "Accept numbers apart by at most this fraction of the larger magnitude.",
			func(r *job.Rules) *string { return &r.RelativeTolerance }),
		{"decimal_places", Integer, "Round numbers to this many places first, halves away from zero.", setPlaces},
	}
	all = append(all, bySide("decimal_comma", Switch, "Numbers have a decimal comma", func(r *job.Rules, side int, value string) error {
		return parseSwitch(&r.DecimalComma[side], value)
	})...)
	all = append(all, bySide("thousands", Text, "The thousands separator (, . ' _ or space)", func(r *job.Rules, side int, value string) error {
		r.Thousands[side] = value
		_, err := newNotation(false, value)
		return err
	})...)
	return append(all, bySide("date_layout", Text, "The layout of dates (DD/MM/YYYY or %d/%m/%Y)", func(r *job.Rules, side int, value string) error {
		r.DateLayout[side] = value
		_, err := compileLayout(value)
		return err
	})...)
}

// Set applies one setting, whose name may have hyphens for underscores. An empty value turns off
// a setting that is not a Switch. Settings that contradict each other are left for New to find.
func Set(rules *job.Rules, name, value string) error {
	var names []string
	for _, s := range Settings() {
		if s.Name == strings.ReplaceAll(name, "-", "_") {
			return s.set(rules, value)
		}
		names = append(names, strings.ReplaceAll(s.Name, "_", "-"))
	}
	return fmt.Errorf("unknown rule %q; the rules are %s", name, strings.Join(names, ", "))
}

func toggle(name, help string, target func(*job.Rules) *bool) Setting {
	return Setting{name, Switch, help, func(r *job.Rules, value string) error { return parseSwitch(target(r), value) }}
}

func parseSwitch(target *bool, value string) error {
	if value != "true" && value != "false" {
		return fmt.Errorf("expected true or false, not %q", value)
	}
	*target = value == "true"
	return nil
}

func tolerance(name, help string, target func(*job.Rules) *string) Setting {
	return Setting{name, Number, help, func(r *job.Rules, value string) error {
		*target(r) = value
		_, err := parseTolerance(value)
		return err
	}}
}

func setPlaces(r *job.Rules, value string) error {
	places, err := strconv.Atoi(value)
	if err != nil && value != "" {
		return fmt.Errorf("decimal places are a whole number, not %q", value)
	}
	r.Round, r.DecimalPlaces = value != "", places
	return nil
}

func bySide(name string, t Type, help string, set func(r *job.Rules, side int, value string) error) []Setting {
	left := func(r *job.Rules, value string) error { return set(r, job.Left, value) }
	right := func(r *job.Rules, value string) error { return set(r, job.Right, value) }
	both := func(r *job.Rules, value string) error {
		if err := left(r, value); err != nil {
			return err
		}
		return right(r, value)
	}
	return []Setting{
		{name, t, help + " on both sides.", both},
		{"left_" + name, t, help + " on the left.", left},
		{"right_" + name, t, help + " on the right.", right},
	}
}
