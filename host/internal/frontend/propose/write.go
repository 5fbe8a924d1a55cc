package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/namelist"
	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

func (p *proposal) write() string {
	out := p.start()
	p.writeRows(out)
	p.writeRenames(out)
	p.writeRules(out)
	summed := p.writeSummary(out)
	p.writeBridge(out)
	if p.Gate {
		p.writeGate(out)
	} else {
		p.writeChecks(out, summed)
	}
	p.writeReport(out)
	return out.String()
}

func (p *proposal) writeReport(out *draft) {
	out.block(false)
	out.comment("A report to share. Paths start from this file's folder.")
	out.line("[[output]]")
	out.line(`format = "html"`)
	out.line(`path = "report.html"`)
}

func (p *proposal) writeRows(out *draft) {
	out.block(true)
	out.line("[rows]")
	p.writeKey(out)
	out.comment("Result files give one-sided rows in their own columns.")
	out.line(`row_layout = "columns"`)
	p.writeUnpaired(out)
	out.comment("Cells are compared as exact text, unless a rule says otherwise:")
	for _, name := range []string{"trim", "ignore_case", "null_equal", "numeric"} {
		out.comment("%s = true", name)
	}
}

func (p *proposal) writeKey(out *draft) {
	k := p.key
	switch {
	case k == nil:
		out.comment("No columns identify the rows, so whole rows are matched. If some do, name them:")
		out.comment(`key = ["id"]`)
		return
	case k.declared:
		out.comment("This is the declared primary key, and %d of its values are on both sides.", len(k.matches))
	case k.repeats == [2]int{}:
		out.comment("This key is unique on each side, and %d of its values are on both.", len(k.matches))
	default:
		out.comment("%d values of this key are on both sides. It repeats in %d rows on the left and %d on the right.",
			len(k.matches), k.repeats[job.Left], k.repeats[job.Right])
	}
	out.line("key = %s", profile.List(namesOf(job.Left, k.pairs...)...))
	if slices.ContainsFunc(k.pairs, (*pair).renamed) {
		out.line("right_key = %s", profile.List(namesOf(job.Right, k.pairs...)...))
	}
	if p.pairsDuplicates() {
		out.comment("The key may repeat, so its rows pair off, and any left over count as lost or added.")
		out.line("pair_duplicates = true")
	}
}

func (p *proposal) writeUnpaired(out *draft) {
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
			out.comment("Only on the %s, and not compared: %s", where, profile.List(lone...))
		}
	}
	if unclear != nil {
		out.comment("Each of these names stands for several columns, which cannot be told apart.")
		out.line("ignore_columns = %s", profile.List(unclear...))
	}
}

func (p *proposal) writeRenames(out *draft) {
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

func (p *proposal) writeRules(out *draft) {
	write := func(c *pair, settings []sdk.Setting, question ...string) {
		out.block(question == nil)
		for _, line := range question {
			out.comment("%s", line)
		}
		out.line("[rows.columns.%s]", profile.Key(c.name()))
		for _, s := range settings {
			out.setting(s)
		}
	}
	for _, c := range p.pairs {
		if c.dates != nil && c.dates.ambiguous {
			write(c, c.dates.settings(), "These dates do not show whether the day or the month comes first. Say which.")
		} else if c.dates != nil {
			write(c, c.dates.settings())
		}
	}
	for _, a := range p.amounts {
		if a.ambiguous && a.isAmount() {
			write(a.pair, a.settings(), "This column is not summed, since 1,234 or 1.234 may be a fraction or over a thousand.",
				"Say which, with thousands or decimal_comma, and then add it to an [[explain]].")
		} else if !a.ambiguous && len(a.settings()) > 0 {
			write(a.pair, a.settings())
		}
	}
}

// writeSummary returns the operations that it wrote.
func (p *proposal) writeSummary(out *draft) (operations []string) {
	for _, a := range p.amounts {
		if selector := selectorOf(a.name()); a.summed && !a.numbers.gaps && selector != "" {
			operations = append(operations, "sum "+selector)
		}
	}
	if operations == nil {
		return nil
	}
	if out.block(p.complete() && !p.Gate); !p.complete() {
		out.comment("A summary stops at a cell that is not a number, and not every row was read.")
	}
	out.comment("Totals on both sides. Other operations include mean, median, min, max and count.")
	out.line("[[summary]]")
	out.line(`name = "totals"`)
	p.writeGroup(out)
	out.line("operations = %s", profile.List(operations...))
	return operations
}

// selectorOf writes a name for an operation, or returns "" for one that cannot be.
func selectorOf(name string) string {
	const longest = 511
	plain := name == strings.TrimSpace(name) && !strings.ContainsAny(name, `,:"\`) && strings.Trim(name, "0123456789-") != ""
	switch {
	case len(name) > longest:
		return ""
	case plain:
		return name
	}
	return namelist.Quote(name)
}

func (p *proposal) writeGroup(out *draft) {
	if p.group != nil {
		out.line("by = %s", profile.List(p.group.name()))
	}
}

func (p *proposal) writeBridge(out *draft) {
	var names []string
	for _, a := range p.amounts {
		if a.summed {
			names = append(names, a.name())
		}
	}
	if names == nil {
		return
	}
	out.block(!p.Gate) // a gate should fail, not stop, on a lost or unreadable amount
	out.comment("Why each total moved: by rows that were added, removed, changed or regrouped.")
	out.line("[[explain]]")
	out.line("sum = %s", profile.List(names...))
	p.writeGroup(out)
}
