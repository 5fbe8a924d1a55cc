package collection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
)

// A pair is one table under each side's name for it. A side that lacks it has none.
type pair struct {
	names [2]string
	own   *job.Table // nil unless the table has settings of its own
}

func (p pair) name() string { return cmp.Or(p.names[job.Left], p.names[job.Right]) }

// fits reports whether either name fits a pattern in which * stands for any text.
func (p pair) fits(pattern string) bool {
	return slices.ContainsFunc(p.names[:], func(name string) bool {
		return name != "" && matchStars(strings.Split(strings.ToLower(pattern), "*"), strings.ToLower(name))
	})
}

func matchStars(parts []string, name string) bool {
	name, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return ok && name == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, parts[len(parts)-1])
}

// pairTables returns the chosen tables and the names of the others, both sorted.
func pairTables(spec *job.Tables, names [2][]string) (chosen []pair, ignored []string, err error) {
	if len(names[job.Left])+len(names[job.Right]) == 0 {
		return nil, nil, errors.New("neither side has a table")
	}
	pairs, err := pairNames(spec.Renamed, names)
	if err != nil {
		return nil, nil, err
	}
	all := slices.Concat(names[:]...)
	for _, pattern := range spec.Include {
		if !slices.ContainsFunc(pairs, func(p pair) bool { return p.fits(pattern) }) {
			return nil, nil, noSuchTable(pattern, all)
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.name(), b.name()) })
	for _, p := range pairs {
		if len(spec.Include) > 0 && !slices.ContainsFunc(spec.Include, p.fits) || slices.ContainsFunc(spec.Ignore, p.fits) {
			ignored = append(ignored, p.name())
		} else {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, errors.New("every table is ignored, so nothing would be compared")
	}
	return chosen, ignored, assignOwn(spec.Own, chosen)
}

// pairNames pairs as columns do: as stated, then exactly, then in any letter case, and then where
// just one name on each side is alike but for "_".
func pairNames(stated []job.Pair, names [2][]string) (pairs []pair, err error) {
	free := [2][]string{slices.Clone(names[job.Left]), slices.Clone(names[job.Right])}
	for _, renamed := range stated {
		var p pair
		for side, name := range renamed {
			at, err := findTable(name, free[side])
			if err != nil {
				return nil, err
			}
			p.names[side] = free[side][at]
			free[side] = slices.Delete(free[side], at, at+1)
		}
		pairs = append(pairs, p)
	}
	for _, form := range []func(string) string{strings.Clone, table.LooseName, table.AlikeName} {
		byForm := [2]map[string][]string{{}, {}}
		for side := range free {
			for _, name := range free[side] {
				byForm[side][form(name)] = append(byForm[side][form(name)], name)
			}
		}
		paired := func(name string) bool {
			return len(byForm[job.Left][form(name)]) == 1 && len(byForm[job.Right][form(name)]) == 1
		}
		for _, name := range free[job.Left] {
			if paired(name) {
				pairs = append(pairs, pair{names: [2]string{name, byForm[job.Right][form(name)][0]}})
			}
		}
		free = [2][]string{slices.DeleteFunc(free[job.Left], paired), slices.DeleteFunc(free[job.Right], paired)}
	}
	for side := range free {
		for _, name := range free[side] {
			var p pair
			p.names[side] = name
			pairs = append(pairs, p)
		}
	}
	return pairs, nil
}

// assignOwn gives each table its own settings, which go by either of its names.
func assignOwn(own []job.Table, pairs []pair) error {
	var names [2][]string
	for _, p := range pairs {
		names[job.Left], names[job.Right] = append(names[job.Left], p.name()), append(names[job.Right], p.names[job.Right])
	}
	for i := range own {
		at, err := findTable(own[i].Name, names[job.Left])
		if onRight, missing := findTable(own[i].Name, names[job.Right]); err != nil && missing == nil {
			at, err = onRight, nil
		}
		if err != nil {
			return err
		} else if pairs[at].own != nil {
			return fmt.Errorf("the table %q has two sets of settings; join them", pairs[at].name())
		}
		pairs[at].own = &own[i]
	}
	return nil
}

func findTable(name string, names []string) (int, error) {
	switch found := table.NewBinder(names).Matches(name); len(found) {
	case 0:
		return 0, noSuchTable(name, names)
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("the name %q fits both the tables %q and %q; spell it exactly", name, names[found[0]], names[found[1]])
	}
}

func noSuchTable(name string, names []string) error {
	if closest := suggest.Closest(name, names); closest != "" {
		return fmt.Errorf("no table is named %q; did you mean %q?", name, closest)
	}
	return fmt.Errorf("no table is named %q", name)
}
