package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/namelist"
	"github.com/tieout/tieout/host/internal/job"
)

// columnFlags say which columns match rows and which are compared.
type columnFlags struct {
	Key           []string `group:"Rows and columns:" short:"k" placeholder:"COLUMNS" sep:"none" help:"Match rows by these columns (default: match whole rows)."`
	RightKey      []string `group:"Rows and columns:" placeholder:"COLUMNS" sep:"none" help:"The key's names on the right, if they differ."`
	Columns       []string `group:"Rows and columns:" placeholder:"COLUMNS" sep:"none" help:"Compare only these columns (default: all that both sides have)."`
	RightColumns  []string `group:"Rows and columns:" placeholder:"COLUMNS" sep:"none" help:"Those columns' names on the right, if they differ."`
	IgnoreColumns []string `group:"Rows and columns:" placeholder:"COLUMNS" sep:"none" help:"Leave these columns out."`
	Rename        []string `group:"Rows and columns:" placeholder:"LEFT=RIGHT" sep:"none" help:"Pair columns whose names differ."`
}

func (f *columnFlags) apply(j *job.Job) error {
	rows := j.Rows
	var errs [4]error
	rows.Renamed, errs[0] = parseRenames("rename", f.Rename...)
	rows.Key, errs[1] = parsePairs("key", f.Key, f.RightKey)
	rows.Columns, errs[2] = parsePairs("columns", f.Columns, f.RightColumns)
	rows.Ignore, errs[3] = parseNames("ignore-columns", f.IgnoreColumns...)
	for _, pairs := range [][]job.Pair{rows.Key, rows.Columns} {
		for i, pair := range pairs {
			pairs[i][job.Right] = cmp.Or(pair[job.Right], renamed(rows.Renamed, pair[job.Left]))
		}
	}
	return cmp.Or(errs[:]...)
}

// renamed returns the right side's name for a left column.
func renamed(renames []job.Pair, left string) string {
	if at := slices.IndexFunc(renames, func(p job.Pair) bool { return sameName(p[job.Left], left) }); at >= 0 {
		return renames[at][job.Right]
	}
	return left
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// parsePairs reads --FLAG and --right-FLAG. Without the latter, the right names are empty.
func parsePairs(flag string, leftLists, rightLists []string) (pairs []job.Pair, err error) {
	left, leftErr := parseNames(flag, leftLists...)
	right, rightErr := parseNames("right-"+flag, rightLists...)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return nil, err
	}
	if len(right) == 0 {
		right = make([]string, len(left))
	}
	if len(right) != len(left) {
		return nil, fmt.Errorf("--%s and --right-%[1]s must name as many columns, not %d and %d", flag, len(left), len(right))
	}
	for i, name := range left {
		pair := job.Pair{name, right[i]}
		if slices.Contains(pairs, pair) {
			return nil, fmt.Errorf("--%s names %q twice", flag, name)
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

func parseNames(flag string, lists ...string) ([]string, error) {
	return parseLists(namelist.Parse, flag, lists)
}

func parseRenames(flag string, lists ...string) ([]job.Pair, error) {
	return parseLists(namelist.ParseRenames, flag, lists)
}

// parseLists joins the lists of a flag that may be repeated.
func parseLists[T any](parse func(string) ([]T, error), flag string, lists []string) (all []T, err error) {
	for _, list := range lists {
		items, err := parse(list)
		if err != nil {
			return nil, fmt.Errorf("--%s %q: %w", flag, list, err)
		}
		all = append(all, items...)
	}
	return all, nil
}
