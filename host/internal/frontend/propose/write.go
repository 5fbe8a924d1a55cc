package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
)

func (p *proposal) write(sources [2]job.Source, redact func(string) string) string {
	out := &page{}
	out.comment("Proposed by tieout init from %s on the left and %s on the right.", p.extent(job.Left), p.extent(job.Right))
	out.comment("Review it, and run it with: tieout run FILE")
	out.line("version = %d", profile.Version)
	for side, src := range sources {
		p.writeSource(out, side, src, redact)
	}
	p.writeRows(out)
	p.writeRenames(out)
	p.writeNotations(out)
	summed := p.writeSummary(out)
	p.writeBridge(out)
	p.writeChecks(out, summed)
	out.block(false)
	out.comment("A report to share. Paths start from this file's folder.")
	out.line("[[output]]")
	out.line(`format = "html"`)
	out.line(`path = "report.html"`)
	return out.String()
}

func (p *proposal) extent(side int) string {
	if p.samples[side].Complete {
		return fmt.Sprintf("all %d rows", p.samples[side].Rows)
	}
	return fmt.Sprintf("the first %d rows", p.samples[side].Rows)
}

func (p *proposal) writeRows(out *page) {
	out.block(true)
	out.line("[rows]")
	if k := p.key; k == nil {
		out.comment("No columns identify the rows, so whole rows are matched. If some do, name them:")
		out.comment(`key = ["id"]`)
	} else {
		if k.repeats == [2]int{} {
			out.comment("This key is unique on each side, and %d of its values are on both.", len(k.matches))
		} else {
			out.comment("%d values of this key are on both sides. It repeats in %d rows on the left and %d on the right.",
				len(k.matches), k.repeats[job.Left], k.repeats[job.Right])
		}
		out.line("key = %s", list(namesOf(job.Left, k.pairs...)...))
		if slices.ContainsFunc(k.pairs, (*pair).renamed) {
			out.line("right_key = %s", list(namesOf(job.Right, k.pairs...)...))
		}
	}
	p.writeUnpaired(out)
	out.comment("Cells are compared as exact text, unless a rule says otherwise:")
	for _, name := range []string{"trim", "ignore_case", "null_equal", "numeric"} {
		out.comment("%s = true", name)
	}
}

func (p *proposal) writeUnpaired(out *page) {
	var unclear []string
	for side, where := range []string{"left", "right"} {
		var lone []string
		for _, c := range p.columns[side] {
			if c.free() {
				lone = append(lone, c.name)
			} else if !c.nameable && c.isUTF8() && fold(c.name) != "" && !slices.Contains(unclear, c.name) {
				unclear = append(unclear, c.name)
			}
		}
		if lone != nil {
			out.comment("Only on the %s, and not compared: %s", where, list(lone...))
		}
	}
	if unclear != nil {
		out.comment("Each of these names stands for several columns, which cannot be told apart.")
		out.line("ignore_columns = %s", list(unclear...))
	}
}

func (p *proposal) writeRenames(out *page) {
	renamed := slices.DeleteFunc(slices.Clone(p.pairs), func(c *pair) bool { return !c.renamed() || p.inKey(c) })
	if len(renamed) == 0 {
		return
	}
	out.block(true)
	out.comment("The right side's names for these columns.")
	out.line("[rows.rename]")
	for _, c := range renamed {
		reason := "the names are alike"
		if c.evidence > 0 {
			reason = fmt.Sprintf("%d%% of matched rows agree", int(100*c.evidence))
		}
		out.line("%s = %s # %s", profile.Key(c.name()), profile.Text(c.sides[job.Right].name), reason)
	}
}

func (p *proposal) writeNotations(out *page) {
	for _, a := range p.amounts {
		if a.plain() {
			continue
		}
		if out.block(!a.ambiguous); a.ambiguous {
			out.comment("This column is not summed, since 1,234 or 1.234 may be a fraction or over a thousand.")
			out.comment("Say which, with thousands or decimal_comma, and then add it to an [[explain]].")
		}
		out.line("[rows.columns.%s]", profile.Key(a.name()))
		prefixes := []string{"left_", "right_"}
		if a.notations[job.Left] == a.notations[job.Right] {
			prefixes = []string{""}
		}
		for side, prefix := range prefixes {
			if a.notations[side].comma {
				out.line("%sdecimal_comma = true", prefix)
			}
			if separator := a.notations[side].thousands; separator != "" {
				out.line("%sthousands = %s", prefix, profile.Text(separator))
			}
		}
	}
}

// writeSummary returns the operations that it wrote.
func (p *proposal) writeSummary(out *page) (operations []string) {
	for _, comma := range []bool{false, true} {
		for _, a := range p.amounts {
			if selector := selectorOf(a.name()); a.fitsSummary(comma) && selector != "" {
				operations = append(operations, "sum "+selector)
			}
		}
		if operations == nil {
			continue
		}
		if out.block(p.complete()); !p.complete() {
			out.comment("A summary stops at a cell that is not a number, and not every row was read.")
		}
		out.comment("Totals on both sides. Other operations include mean, median, min, max and count.")
		out.line("[[summary]]")
		out.line(`name = "totals"`)
		p.writeGroup(out)
		out.line("operations = %s", list(operations...))
		break
	}
	return operations
}

// selectorOf spells a name for an operation, or returns "" for one that cannot be.
func selectorOf(name string) string {
	const longest = 511
	plain := name == strings.TrimSpace(name) && !strings.ContainsAny(name, `,:"\`) && strings.Trim(name, "0123456789-") != ""
	switch {
	case len(name) > longest:
		return ""
	case plain:
		return name
	case !strings.Contains(name, `"`):
		return `"` + name + `"`
	}
	return ""
}

func (p *proposal) writeGroup(out *page) {
	if p.group != nil {
		out.line("by = %s", list(p.group.name()))
	}
}

func (p *proposal) writeBridge(out *page) {
	var names []string
	for _, a := range p.amounts {
		if !a.ambiguous {
			names = append(names, a.name())
		}
	}
	if names == nil {
		return
	}
	out.block(true)
	out.comment("Why each total moved: by rows that were added, removed, changed or regrouped.")
	out.line("[[explain]]")
	out.line("sum = %s", list(names...))
	p.writeGroup(out)
}

func (p *proposal) writeChecks(out *page, operations []string) {
	out.block(false)
	out.comment("A check that fails ends the run with status 3. Uncomment those that apply.")
	check := func(name string, settings ...string) {
		out.line("[[check]]")
		out.line("name = %s", profile.Text(name))
		for _, setting := range settings {
			out.line("%s", setting)
		}
	}
	check("no row was lost", `count = "only_in_left"`, "max = 0")
	if p.key != nil {
		out.gap()
		check("at most 1% of rows changed", `count = "different_rows"`, "max_percent = 1")
	}
	if operations != nil {
		out.gap()
		check("totals within 0.5%", `summary = "totals"`, "result = 1", "max_percent = 0.5")
	}
}
