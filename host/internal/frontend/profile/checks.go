package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// checks builds those of the job or of one table, whose rows may be nil.
func (b *builder) checks(criteria []criterion, rows *job.Rows) (checks []job.Check) {
	for i := range criteria {
		c := &criteria[i]
		built := b.check(c, rows)
		taken := slices.ContainsFunc(checks, func(other job.Check) bool { return other.Name == built.Name })
		if taken && c.Name == "" {
			built.Name += fmt.Sprintf(" (check %d)", i+1)
		} else if taken {
			b.fault(c.at("name"), "an earlier check is named %q too; give each its own name", c.Name)
		}
		checks = append(checks, built)
	}
	return checks
}

func (b *builder) check(c *criterion, rows *job.Rows) job.Check {
	built := job.Check{
		Count: string(c.Count), Column: string(c.Column), Summary: string(c.Summary), Bridge: string(c.Bridge), Term: string(c.Term),
		Absolute: b.limits(c, "", c.Min, c.Max), Percent: b.limits(c, "_percent", c.MinPercent, c.MaxPercent),
		AllowAdded: bool(c.AllowAdded || c.AllowOneSided), AllowRemoved: bool(c.AllowRemoved || c.AllowOneSided), AllowUnavailable: bool(c.AllowUnavailable),
	}
	const oneSubject = "a check has one subject, and this one has a %s; split it in two"
	switch {
	case c.Summary != "":
		b.forbid(c.node, fmt.Sprintf(oneSubject, "summary"), "count", "column", "bridge")
		built.Name, built.Result = "change in "+built.Summary, b.checkedResult(c)
	case c.Bridge != "":
		b.forbid(c.node, fmt.Sprintf(oneSubject, "bridge"), "count", "column")
		built.Name = cmp.Or(built.Term, "difference") + " in " + built.Bridge
		b.checkedBridge(c)
	case c.Count != "":
		b.forbid(c.node, fmt.Sprintf(oneSubject, "count"), "column")
		built.Name = built.Count
		b.checkedCount(c, rows)
	case c.Column != "":
		built.Name = "mismatches in " + built.Column
		b.checkedColumn(c, rows)
	default:
		b.fault(c.node, `it has no subject; add count = "only_in_left", column = "NAME", summary = "NAME" or bridge = "COLUMN"`)
	}
	if c.Summary == "" {
		b.forbid(c.node, "it applies only to a check of a summary; remove it", "result", "allow_one_sided", "allow_added", "allow_removed", "allow_unavailable")
	}
	if c.Bridge == "" {
		b.forbid(c.node, "it applies only to a check of a bridge; remove it", "term")
	}
	if cmp.Or(c.Min, c.Max, c.MinPercent, c.MaxPercent) == "" {
		b.fault(c.node, "it has no limit, so it could never fail; add max, min, max_percent or min_percent")
	}
	built.Name = cmp.Or(string(c.Name), built.Name)
	return built
}

func (b *builder) limits(c *criterion, suffix string, least, greatest number) job.Limits {
	var values [2]decimal.Decimal
	for i, text := range []number{least, greatest} {
		// The decoder let only numbers through, and a missing one is 0 here.
		if values[i], _ = decimal.Parse([]byte(text)); values[i].Sign() < 0 {
			b.fault(c.at([]string{"min", "max"}[i]+suffix), "a limit bounds a count or the size of a change, up or down; leave out the minus")
		}
	}
	if least != "" && greatest != "" && values[0].Cmp(values[1]) > 0 {
		b.fault(c.at("min"+suffix), "it is above max%s, so nothing could pass; swap them", suffix)
	}
	return job.Limits{Min: string(least), Max: string(greatest)}
}

// needKey leaves the tables of a collection to the run, since they may declare their keys.
func (b *builder) needKey(at *node, rows *job.Rows) {
	if len(rows.Key) == 0 && b.job.Tables == nil {
		b.fault(at, `whole rows are matched, so this could never fail; add key = ["NAME"] to [rows], or check only_in_left and only_in_right`)
	}
}

func (b *builder) checkedCount(c *criterion, rows *job.Rows) {
	at, count := c.at("count"), string(c.Count)
	switch {
	case !b.among(at, "count", count, check.Counts()):
	case check.NeedsMatch(count) && b.job.Match == nil:
		b.fault(at, "%s is a count of a match, and the profile has no [match]", count)
	case check.NeedsRows(count) && rows == nil:
		b.fault(at, "%s is a count of a row diff, which a match does not make; check open_left and open_right", count)
	case check.NeedsKey(count):
		b.needKey(at, rows)
	case !check.HasPercent(count):
		b.forbid(c.node, count+" is no share of anything; use max or min", "max_percent", "min_percent")
	}
}

// checkedBridge leaves the column's name to the run, which has the headers.
func (b *builder) checkedBridge(c *criterion) {
	b.choice(c.node, "term", "term", c.Term, check.BridgeTerms()...)
	if len(b.doc.Bridges) == 0 {
		b.fault(c.at("bridge"), "the profile has no bridge; add an [[explain]] with sum = %s", Text(string(c.Bridge)))
	}
}

// checkedColumn finds what it can without the headers. The run finds the rest once it has them.
func (b *builder) checkedColumn(c *criterion, rows *job.Rows) {
	at, column := c.at("column"), string(c.Column)
	if rows == nil {
		b.fault(at, "a match compares no columns; check open_left and open_right")
		return
	}
	names := func(pair job.Pair) bool { return slices.Contains(pair[:], column) }
	b.needKey(at, rows)
	switch {
	case slices.ContainsFunc(rows.Key, names) && !slices.ContainsFunc(rows.Columns, names):
		b.fault(at, "%q is in the key, so it never mismatches; check only_in_left and only_in_right instead", c.Column)
	case slices.Contains(rows.Ignore, column):
		b.fault(at, "%q is not compared; remove it from rows.ignore_columns", c.Column)
	case len(rows.Columns) > 0:
		_, err := check.FindColumn(column, rows.Columns)
		b.accept(at, err)
	}
}

// checkedResult returns the number of the result that a check bounds.
func (b *builder) checkedResult(c *criterion) int {
	var names []string
	for _, s := range b.job.Summaries {
		names = append(names, s.Name)
	}
	if !b.among(c.at("summary"), "summary", string(c.Summary), names) {
		return 0
	}
	s := &b.job.Summaries[slices.Index(names, string(c.Summary))]
	switch {
	case s.Results == nil:
	case c.get("result") != nil:
		return b.resultOf(c.at("result"), c.Result, s)
	case len(s.Results) > 1:
		b.fault(c.at("result"), "missing; %s", choices("", s.Labels(nil)))
	}
	return 1
}
