package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// buildRows gives the job a row diff if the profile has [rows], checks it, or asks for nothing else.
func (b *builder) buildRows() {
	doc := &b.doc
	checked := slices.ContainsFunc(doc.Checks, func(c criterion) bool { return c.Count != "" || c.Column != "" })
	diffed := doc.Rows != nil || checked || len(doc.Summaries)+len(doc.Bridges) == 0
	if !diffed && len(doc.Bridges) == 0 {
		return
	}
	for side, src := range b.job.Sources {
		if src.NoHeader {
			b.fault(doc.at(b.job.SideName(side)).at("header"), "a row diff and a bridge need column names; only summaries can do without")
		}
	}
	r := cmp.Or(doc.Rows, &rows{})
	built := &job.Rows{Ignore: r.IgnoreColumns, MatchOnly: r.MatchOnly || !diffed, Verify: r.Verify, Rules: b.rules(job.Rules{}, &r.ruled)}
	b.job.Rows, b.job.ExitCode = built, r.ExitCode
	b.pairColumns(r, built)
	b.giveColumnsRules(r, built)
	built.SampleSize = b.between(r.at("sample_size"), r.SampleSize, 0, math.MaxInt64)
	built.SampleSeed = *cmp.Or(r.SampleSeed, new(int64(job.DefaultSampleSeed)))
	built.Layout = job.Layout{RowPerKey: r.DifferencesLayout == "key", OmitRows: r.NoFullRows, Normalized: r.NormalizedValues}
	if r.get("differences_layout") != nil {
		b.among(r.at("differences_layout"), "layout", r.DifferencesLayout, []string{"cell", "key"})
	}
	switch {
	case r.MatchOnly && (len(doc.Bridges) == 0 || checked || r.ExitCode):
		b.fault(r.at("match_only"), "it needs an [[explain]], and no exit_code or check of a count or column; remove it")
	case built.SampleSize > 0 && len(doc.Bridges) > 0:
		b.fault(r.at("sample_size"), "a bridge needs every row; remove this or the [[explain]]")
	}
}

func (b *builder) pairColumns(r *rows, built *job.Rows) {
	built.Key = b.pairs(r.node, "key", r.Key, r.RightKey, r.Rename)
	var listed []string
	for _, c := range r.Columns.entries {
		if r.Columns.listed {
			listed = append(listed, c.Name)
		}
	}
	built.Columns = b.pairs(r.node, "columns", listed, r.RightColumns, r.Rename)
	for _, pairs := range [][]job.Pair{built.Key, built.Columns} {
		for i, pair := range pairs {
			pairs[i][job.Right] = cmp.Or(pair[job.Right], pair[job.Left])
		}
	}
	taken := map[string]string{}
	for _, left := range slices.Sorted(maps.Keys(r.Rename)) {
		right := r.Rename[left]
		if other, twice := taken[right]; twice {
			b.fault(r.get("rename").at(left), "%q is already the right name of %q; pair it once", right, other)
		}
		taken[right] = left
		if !slices.Contains(r.Key, left) {
			built.Renamed = append(built.Renamed, job.Pair{left, right})
		}
	}
	for i, name := range r.IgnoreColumns {
		if slices.Contains(r.Key, name) {
			b.fault(r.at("ignore_columns").item(i), "%q is in the key, so it cannot be ignored; remove it from one of them", name)
		}
	}
}

// pairs joins the names under a key to those under right_KEY. A right name is empty if not given.
func (b *builder) pairs(table *node, key string, left, right []string, rename map[string]string) (pairs []job.Pair) {
	b.distinct(table.at(key), left)
	b.distinct(table.at("right_"+key), right)
	if right != nil && len(right) != len(left) {
		b.fault(table.at("right_"+key), "it lists %d and %s lists %d; give one right name for each left name", len(right), key, len(left))
		right = nil
	}
	for i, name := range left {
		pair := job.Pair{name, rename[name]}
		if right != nil {
			if pair[job.Right] != "" && pair[job.Right] != right[i] {
				b.fault(table.at("right_"+key).item(i), "rename pairs %q with %q instead; keep one of the two", name, rename[name])
			}
			pair[job.Right] = right[i]
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func (b *builder) giveColumnsRules(r *rows, built *job.Rows) {
	for i := range r.Columns.entries {
		if c := &r.Columns.entries[i]; c.settings != nil {
			if built.ColumnRules == nil {
				built.ColumnRules = map[string]job.Rules{}
			}
			built.ColumnRules[c.Name] = b.rules(built.Rules, &c.ruled)
			for _, name := range slices.Sorted(maps.Keys(c.settings)) {
				if slices.Contains(r.Key, c.Name) && name != "trim" && name != "ignore_case" {
					b.fault(c.at(name), "%q is in the key, and only trim and ignore_case reach keys; remove it", c.Name)
				}
			}
		}
	}
}

// rules applies a table's settings over those it inherits.
func (b *builder) rules(rules job.Rules, table *ruled) job.Rules {
	before := len(b.mistakes)
	_, inherited := rule.New(rules)
	for _, setting := range rule.Settings() {
		if value, given := table.settings[setting.Name]; given {
			b.accept(table.at(setting.Name), rule.Set(&rules, setting.Name, value))
		}
	}
	if _, err := rule.New(rules); len(b.mistakes) == before && inherited == nil {
		b.accept(table.node, err)
	}
	return rules
}

func (b *builder) addBridge(e *bridge) {
	built := job.Bridge{
		Name: e.Name,
		Sum:  b.pairs(e.node, "sum", e.Sum, e.RightSum, e.Rename),
		By:   b.pairs(e.node, "by", e.By, e.RightBy, e.Rename),
		Top:  int(b.between(e.at("top"), cmp.Or(e.Top, new(int64(job.DefaultTop))), 0, math.MaxInt32)),
	}
	if len(e.Sum) == 0 {
		b.fault(e.at("sum"), `missing; name the column to explain, as in sum = "amount"`)
	}
	b.checkRenamed(e.get("rename"), slices.Concat(e.Sum, e.By))
	if e.Name != "" && slices.ContainsFunc(b.job.Bridges, func(other job.Bridge) bool { return other.Name == e.Name }) {
		b.fault(e.at("name"), "an earlier bridge is named %q too; give each its own name", e.Name)
	}
	b.job.Bridges = append(b.job.Bridges, built)
}

// checkRenamed makes sure that a part renames only columns that it uses.
func (b *builder) checkRenamed(rename *node, used []string) {
	if rename != nil {
		for _, entry := range rename.items {
			b.among(entry, "left column", entry.name, used)
		}
	}
}
