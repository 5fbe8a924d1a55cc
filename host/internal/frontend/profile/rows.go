package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
)

// buildRows gives the job a row diff if the profile has [rows], checks it, or asks for nothing else.
func (b *builder) buildRows() {
	doc := &b.doc
	checked := slices.ContainsFunc(doc.Checks, func(c criterion) bool { return check.NeedsRows(string(c.Count)) || c.Column != "" })
	diffed := doc.Rows != nil || checked || len(doc.Summaries)+len(doc.Bridges) == 0
	r := cmp.Or(doc.Rows, &rows{})
	if len(r.Key) == 0 {
		const why = `it needs a key; add key = ["NAME"] to [rows]`
		b.forbid(doc.get("left"), why, "sum_duplicates")
		b.forbid(doc.get("right"), why, "sum_duplicates")
		if r.PairDuplicates != nil && *r.PairDuplicates {
			b.forbid(r.node, why, "pair_duplicates")
		}
	}
	if !diffed && len(doc.Bridges) == 0 {
		return
	}
	built := b.rowsOf(r)
	built.MatchOnly = bool(r.MatchOnly) || !diffed
	b.job.Rows = built
	r.ExitCode.setIfGiven(&b.job.ExitCode)
	switch {
	case bool(r.MatchOnly) && (len(doc.Bridges) == 0 || checked):
		b.fault(r.at("match_only"), "it needs an [[explain]], and no check of a count or column; remove it")
	case built.SampleSize > 0 && len(doc.Bridges) > 0:
		b.fault(r.at("sample_size"), "a bridge needs every row; remove this or the [[explain]]")
	}
}

// rowsOf builds the settings of some tables, each over those before it. Ignored columns, renames and
// rules add up, and any other key replaces the earlier one.
func (b *builder) rowsOf(layers ...*rows) *job.Rows {
	built := &job.Rows{SampleSeed: job.DefaultSampleSeed}
	rename := mapping{}
	for _, r := range layers {
		maps.Copy(rename, r.Rename)
	}
	for _, r := range layers {
		built.Rules = b.rules(built.Rules, r.node, false)
		b.pairColumns(r, rename, built)
		b.setRowOptions(r, built)
	}
	for _, r := range layers {
		b.addColumnRules(r.get("columns"), built)
	}
	for _, pair := range b.renames(layers[len(layers)-1].at("rename"), rename) {
		// In a collection, the key is not that of every table.
		if b.job.Tables != nil || !slices.Contains(built.Key, pair) {
			built.Renamed = append(built.Renamed, pair)
		}
	}
	return built
}

func (b *builder) setRowOptions(r *rows, built *job.Rows) {
	r.Verify.setIfGiven(&built.Verify)
	r.StrictNulls.setIfGiven(&built.StrictNulls)
	r.PairDuplicates.setIfGiven(&built.PairDuplicates)
	r.NoFullRows.setIfGiven(&built.Layout.OmitRows)
	r.NormalizedValues.setIfGiven(&built.Layout.Normalized)
	r.Show.setIfGiven(&built.Show)
	built.SampleSeed = int64(*cmp.Or(r.SampleSeed, new(whole(built.SampleSeed))))
	if r.SampleSize != nil {
		built.SampleSize = b.between(r.at("sample_size"), r.SampleSize, 0, math.MaxInt64)
	}
	if layout := b.choice(r.node, "differences_layout", "layout", r.DifferencesLayout, "cell", "key"); layout != "" {
		built.Layout.RowPerKey = layout == "key"
	}
	if layout := b.choice(r.node, "row_layout", "layout", r.RowLayout, "json", "columns"); layout != "" {
		built.Layout.SourceColumns = layout == "columns"
	}
}

func (b *builder) pairColumns(r *rows, rename mapping, built *job.Rows) {
	named := func(key string, left, right list) []job.Pair {
		pairs := b.pairs(r.node, key, left, right, rename)
		for i, pair := range pairs {
			pairs[i][job.Right] = cmp.Or(pair[job.Right], pair[job.Left])
		}
		return pairs
	}
	if r.Key != nil || r.RightKey != nil {
		built.Key = named("key", r.Key, r.RightKey)
	}
	if listed := b.listedColumns(r.get("columns")); listed != nil || r.RightColumns != nil {
		built.Columns = named("columns", listed, r.RightColumns)
	}
	built.Ignore = append(built.Ignore, r.IgnoreColumns.strings()...)
	for i, name := range r.IgnoreColumns {
		if slices.Contains(r.Key, name) {
			b.fault(r.at("ignore_columns").item(i), "%q is in the key, so it cannot be ignored; remove it from one of them", name)
		}
	}
}

// renames lists a table of right names by their left names.
func (b *builder) renames(table *node, rename mapping) (pairs []job.Pair) {
	taken := map[text]string{}
	for _, left := range slices.Sorted(maps.Keys(rename)) {
		right := rename[left]
		if other, twice := taken[right]; twice {
			b.fault(table.at(left), "%q is already the right name of %q; pair it once", right, other)
		}
		taken[right], pairs = left, append(pairs, job.Pair{left, string(right)})
	}
	return pairs
}

// pairs joins the names under a key to those under right_KEY. A right name is empty if not given.
func (b *builder) pairs(table *node, key string, left, right list, rename mapping) (pairs []job.Pair) {
	b.distinct(table.at(key), left.strings())
	b.distinct(table.at("right_"+key), right.strings())
	if right != nil && len(right) != len(left) {
		b.fault(table.at("right_"+key), "it lists %d and %s lists %d; give one right name for each left name", len(right), key, len(left))
		right = nil
	}
	for i, name := range left.strings() {
		pair := job.Pair{name, string(rename[name])}
		if right != nil {
			if pair[job.Right] != "" && pair[job.Right] != string(right[i]) {
				b.fault(table.at("right_"+key).item(i), "rename pairs %q with %q instead; keep one of the two", name, rename[name])
			}
			pair[job.Right] = string(right[i])
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
