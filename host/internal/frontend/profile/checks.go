package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

func (b *builder) addCheck(c *criterion) {
	built := job.Check{
		Name: c.Name, Count: c.Count, Column: c.Column, Summary: c.Summary,
		Absolute: b.limits(c, "", c.Min, c.Max), Percent: b.limits(c, "_percent", c.MinPercent, c.MaxPercent),
		AllowAdded: c.AllowAdded || c.AllowOneSided, AllowRemoved: c.AllowRemoved || c.AllowOneSided, AllowUnavailable: c.AllowUnavailable,
	}
	switch {
	case c.Summary != "":
		b.forbid(c.node, "a check has one subject, and this one has a summary; split it in two", "count", "column")
		built.Result = b.checkedResult(c)
	case c.Count != "":
		b.forbid(c.node, "a check has one subject, and this one has a count; split it in two", "column")
		if b.among(c.at("count"), "count", c.Count, check.Counts()) && check.NeedsKey(c.Count) {
			b.needKey(c.at("count"))
		}
	case c.Column != "":
		b.checkedColumn(c)
	default:
		b.fault(c.node, `it has no subject; add count = "only_in_left", column = "NAME" or summary = "NAME"`)
	}
	if c.Summary == "" {
		b.forbid(c.node, "it applies only to a check of a summary; remove it", "result", "allow_one_sided", "allow_added", "allow_removed", "allow_unavailable")
	}
	if cmp.Or(c.Min, c.Max, c.MinPercent, c.MaxPercent) == "" {
		b.fault(c.node, "it has no limit, so it could never fail; add max, min, max_percent or min_percent")
	}
	built.Name = cmp.Or(c.Name, c.subject())
	taken := slices.ContainsFunc(b.job.Checks, func(other job.Check) bool { return other.Name == built.Name })
	if taken && c.Name == "" {
		built.Name += fmt.Sprintf(" (check %d)", len(b.job.Checks)+1)
	} else if taken {
		b.fault(c.at("name"), "an earlier check is named %q too; give each its own name", c.Name)
	}
	b.job.Checks = append(b.job.Checks, built)
}

// subject names a check that has no name.
func (c *criterion) subject() string {
	switch {
	case c.Summary != "":
		return "change in " + c.Summary
	case c.Column != "":
		return "mismatches in " + c.Column
	}
	return c.Count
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

func (b *builder) needKey(at *node) {
	if len(b.job.Rows.Key) == 0 {
		b.fault(at, `whole rows are matched, so this could never fail; add key = ["NAME"] to [rows], or check only_in_left and only_in_right`)
	}
}

// checkedColumn finds what it can without the headers. The run finds the rest once it has them.
func (b *builder) checkedColumn(c *criterion) {
	rows, at := b.job.Rows, c.at("column")
	names := func(pair job.Pair) bool { return slices.Contains(pair[:], c.Column) }
	b.needKey(at)
	switch {
	case slices.ContainsFunc(rows.Key, names) && !slices.ContainsFunc(rows.Columns, names):
		b.fault(at, "%q is in the key, so it never mismatches; check only_in_left and only_in_right instead", c.Column)
	case slices.Contains(rows.Ignore, c.Column):
		b.fault(at, "%q is not compared; remove it from rows.ignore_columns", c.Column)
	case len(rows.Columns) > 0:
		_, err := check.FindColumn(c.Column, rows.Columns)
		b.accept(at, err)
	}
}

// checkedResult returns the number of the result that a check bounds.
func (b *builder) checkedResult(c *criterion) int {
	var names []string
	for _, s := range b.job.Summaries {
		names = append(names, s.Name)
	}
	if !b.among(c.at("summary"), "summary", c.Summary, names) {
		return 0
	}
	s := &b.job.Summaries[slices.Index(names, c.Summary)]
	switch {
	case s.Results == nil:
	case c.get("result") != nil:
		return b.resultOf(c.at("result"), c.Result, s)
	case len(s.Results) > 1:
		b.fault(c.at("result"), "missing; %s", choices("", s.Labels(nil)))
	}
	return 1
}
