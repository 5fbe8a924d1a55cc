package rule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/sdk"
)

// A Type says what values a Setting takes.
type Type int

// The types of setting.
const (
	Switch  Type = iota // true or false
	Number              // a decimal, as typed
	Integer             // a whole number
	Text
	Texts // a text, of which each adds to those before
)

// A Setting is one rule in text form. Its flag is its name with hyphens for underscores.
type Setting struct {
	Name     string
	Type     Type
	Help     string
	features features
	set      func(rules *job.Rules, value string) error
}

// Settings lists every setting. One for both sides comes before those for one side, so that
// applying them in this order lets the narrower one win.
func Settings() []Setting {
	return slices.Concat(textSettings(), numberSettings(), timeSettings())
}

func textSettings() []Setting {
	return []Setting{
		toggle("trim", "Ignore white space around keys and values.", trim, func(r *job.Rules) *bool { return &r.Trim }),
		toggle("ignore_case", "Ignore letter case in keys and values.", ignoreCase, func(r *job.Rules) *bool { return &r.IgnoreCase }),
		toggle("unicode", "Compare text in Unicode's normal form C.", unicodeForms, func(r *job.Rules) *bool { return &r.Unicode }),
		toggle("unguard", `Read a spreadsheet's ="007" and '007 as 007.`, unguard, func(r *job.Rules) *bool { return &r.Unguard }),
		toggle("json_values", "Compare JSON texts by value.", jsonValues, func(r *job.Rules) *bool { return &r.JSONValues }),
		toggle("null_equal", "Treat blank, null, none, nan, na and n/a as equal.", nullWords, func(r *job.Rules) *bool { return &r.NullEqual }),
		toggle("null_as_zero", "Count a null that faces a number as 0, if nulls are equal.", nullAsZero, func(r *job.Rules) *bool { return &r.NullAsZero }),
		{"null_text", Texts, `Treat this text, such as \N, as an empty cell. Repeatable.`, nullTexts, addNullText},
		toggle("boolean", "Equate true, t, yes, y and 1, and false, f, no, n and 0.", booleans, func(r *job.Rules) *bool { return &r.Boolean }),
	}
}

func numberSettings() []Setting {
	return slices.Concat([]Setting{
		toggle("numeric", "Compare numbers by value.", numbers, func(r *job.Rules) *bool { return &r.Numeric }),
		tolerance("tolerance", "Accept numbers at most this far apart.", func(r *job.Rules) *string { return &r.Tolerance }),
		tolerance("relative_tolerance", "Accept numbers apart by at most this fraction of the larger magnitude.",
			func(r *job.Rules) *string { return &r.RelativeTolerance }),
		{"decimal_places", Integer, "Round numbers to this many places first, halves away from zero.", numbers | rounding, setPlaces},
		{"significant_digits", Integer, "Round numbers to this many digits first, halves away from zero.", numbers | significance, setDigits},
	}, bySide("decimal_comma", Switch, "Numbers have a decimal comma", numbers, func(r *job.Rules, side int, value string) error {
		return parseSwitch(&r.DecimalComma[side], value)
	}), bySide("thousands", Text, "The thousands separator (, . ' _ or space)", numbers, func(r *job.Rules, side int, value string) error {
		r.Thousands[side] = value
		_, err := notation.New(false, value)
		return err
	}), bySide("accounting", Switch, "Read numbers such as $1,234.50, (45.00) and 12.00 CR", numbers, func(r *job.Rules, side int, value string) error {
		return parseSwitch(&r.Accounting[side], value)
	}))
}

func timeSettings() []Setting {
	return slices.Concat(bySide("date_layout", Text, "The layout of dates (DD/MM/YYYY, %d/%m/%Y, iso or serial)", dates, func(r *job.Rules, side int, value string) error {
		r.DateLayout[side] = value
		_, err := datetime.Compile(value)
		return err
	}), bySide("time_zone", Text, "The zone (Europe/Berlin) of times that have none", dates, func(r *job.Rules, side int, value string) error {
		r.TimeZone[side] = value
		_, err := datetime.LoadZone(value)
		return err
	}), []Setting{{"time_tolerance", Text, "Accept dates and times at most this far apart (500ms, 2s, 5m, 1h or 3d).", dates | timeTolerance, setSpan}})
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

// SetNamed is Set for a setting that names its column, and so reaches it in a key.
func SetNamed(rules *job.Rules, name, value string) error {
	if value != "" && value != "false" {
		rules.Named = rules.Named.With(strings.ReplaceAll(name, "-", "_"))
	}
	return Set(rules, name, value)
}

func (s Setting) asData() sdk.Setting {
	name := strings.ReplaceAll(s.Name, "_", "-")
	if side, rest, _ := strings.Cut(name, "-"); slices.Contains(sideNames[:], side) {
		return sdk.Setting{Name: rest, Side: side}
	}
	return sdk.Setting{Name: name}
}

func toggle(name, help string, f features, target func(*job.Rules) *bool) Setting {
	return Setting{name, Switch, help, f, func(r *job.Rules, value string) error { return parseSwitch(target(r), value) }}
}

func parseSwitch(target *bool, value string) error {
	if value != "true" && value != "false" {
		return fmt.Errorf("expected true or false, not %q", value)
	}
	*target = value == "true"
	return nil
}

func tolerance(name, help string, target func(*job.Rules) *string) Setting {
	return Setting{name, Number, help, numbers | tolerances, func(r *job.Rules, value string) error {
		*target(r) = value
		_, err := parseTolerance(value)
		return err
	}}
}

func addNullText(r *job.Rules, value string) error {
	switch {
	case strings.ContainsRune(value, 0):
		return errors.New("a null text cannot hold a NUL")
	case value == "":
		r.NullTexts = ""
	default:
		r.NullTexts = r.NullTexts.With(value)
	}
	return nil
}

func setPlaces(r *job.Rules, value string) error {
	places, err := strconv.Atoi(value)
	if err != nil && value != "" {
		return fmt.Errorf("decimal places are a whole number, not %q", value)
	}
	r.Round, r.DecimalPlaces = value != "", places
	return nil
}

func setDigits(r *job.Rules, value string) error {
	digits, _ := strconv.Atoi(value)
	if value != "" && (digits < 1 || digits > decimal.MaxDigits) {
		return fmt.Errorf("significant digits are a whole number from 1 to %d, not %q", decimal.MaxDigits, value)
	}
	r.SignificantDigits = digits
	return nil
}

func setSpan(r *job.Rules, value string) error {
	r.TimeTolerance = value
	_, err := datetime.ParseSpan(cmp.Or(value, "0s"))
	return err
}

func bySide(name string, t Type, help string, f features, set func(r *job.Rules, side int, value string) error) []Setting {
	left := func(r *job.Rules, value string) error { return set(r, job.Left, value) }
	right := func(r *job.Rules, value string) error { return set(r, job.Right, value) }
	both := func(r *job.Rules, value string) error { return cmp.Or(left(r, value), right(r, value)) }
	return []Setting{
		{name, t, help + " on both sides.", f, both},
		{"left_" + name, t, help + " on the left.", f, left},
		{"right_" + name, t, help + " on the right.", f, right},
	}
}
