package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	rows.Renamed, errs[0] = parseRenames(f.Rename)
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

func parseNames(flag string, lists ...string) (names []string, err error) {
	for _, list := range lists {
		for rest, more := list, true; more; {
			var name string
			if name, rest, more, err = cutName(rest, ','); err != nil {
				return nil, fmt.Errorf("--%s %q: %w", flag, list, err)
			}
			names = append(names, name)
		}
	}
	return names, nil
}

func parseRenames(lists []string) (pairs []job.Pair, err error) {
	for _, list := range lists {
		for rest, more := list, true; more; {
			var pair job.Pair
			if pair[job.Left], rest, more, err = cutName(rest, '='); err == nil && !more {
				err = errors.New("expected LEFT=RIGHT")
			}
			if err == nil {
				pair[job.Right], rest, more, err = cutName(rest, ',')
			}
			if err != nil {
				return nil, fmt.Errorf("--rename %q: %w", list, err)
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}

// cutName reads a name up to a separator. The name may be quoted as in CSV, or have a backslash
// before a separator or a quote; any other backslash is text.
func cutName(text string, separator byte) (name, rest string, found bool, err error) {
	text, quoted := strings.CutPrefix(text, `"`)
	var read []byte
	i := 0
	for ; i < len(text) && (quoted || text[i] != separator); i++ {
		switch {
		case quoted && strings.HasPrefix(text[i:], `""`),
			!quoted && text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`,="`, text[i+1]) >= 0:
			i++
		case quoted && text[i] == '"':
			quoted = false
			continue
		}
		read = append(read, text[i])
	}
	switch {
	case quoted:
		err = errors.New("a quote is not closed")
	case len(read) == 0:
		err = errors.New("a column's name is empty")
	}
	return string(read), text[min(i+1, len(text)):], i < len(text), err
}
