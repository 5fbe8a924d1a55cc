package registry

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// OptionsOf returns a format's options, with the one that the host handles for every Text format.
func OptionsOf(format sdk.Format) []sdk.Option {
	if !format.Text || slices.Contains(namesOf(format.Options), "encoding") {
		return format.Options
	}
	return append(slices.Clip(format.Options), sdk.Option{Name: "encoding", Help: "The character encoding, if it is not UTF-8 and has no byte order mark."})
}

func namesOf(options []sdk.Option) (names []string) {
	for _, option := range options {
		names = append(names, option.Name)
	}
	return names
}

// FormatOptions checks a side's options against its format and fills in the defaults. Shared
// options were given for both sides; those that this format lacks are left out.
func (r *Registry) FormatOptions(format sdk.Format, given, shared map[string]string) (map[string]string, error) {
	declared, all := OptionsOf(format), map[string]string{}
	for _, option := range declared {
		if value, ok := shared[option.Name]; ok {
			all[option.Name] = value
		}
	}
	maps.Copy(all, given)
	return r.Options("format "+format.Name, declared, all)
}

// CheckShared fails for an option, given for both sides, that neither side's format has.
func CheckShared(left, right sdk.Format, shared map[string]string) error {
	owner, names := "format "+left.Name, namesOf(OptionsOf(left))
	if right.Name != left.Name {
		owner = fmt.Sprintf("formats %s and %s", left.Name, right.Name)
		names = append(names, namesOf(OptionsOf(right))...)
	}
	return checkKnown(owner, slices.Compact(slices.Sorted(slices.Values(names))), shared)
}

// checkKnown never shows a value, which may be a secret under a mistyped name.
func checkKnown(owner string, names []string, given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("unknown option %q for %s%s", name, owner, alternatives(name, names))
		}
	}
	return nil
}

// Options checks options against their declarations and fills in the defaults. The owner is
// worded for messages, as in "sink sqlite". From then on, Redact knows the options' secrets.
func (r *Registry) Options(owner string, declared []sdk.Option, given map[string]string) (map[string]string, error) {
	if err := checkKnown(owner, namesOf(declared), given); err != nil {
		return nil, err
	}
	all := map[string]string{}
	for _, option := range declared {
		value, ok := given[option.Name]
		if !ok {
			value, ok = option.Default, option.Default != ""
		}
		if option.Required && value == "" {
			return nil, fmt.Errorf("%s needs the option %q (%s)", owner, option.Name, option.Help)
		}
		if ok {
			all[option.Name] = value
		}
		if r.Conceal(value); option.Secret {
			r.secrets.add(value)
		}
	}
	return all, nil
}
