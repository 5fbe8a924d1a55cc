package propose

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/sdk"
)

// matchRows is how many rows of each side a match is proposed from. They are the first, since
// exports of one period start together.
const matchRows = 5000

// A matchProposal is what the samples suggest for sides that share no key.
type matchProposal struct {
	*proposal
	// Each of these is nil for a side where nothing fits.
	amounts           [2]*signedAmount
	dates             [2]*datedColumn
	references, texts [2]*column
	groups            []*pair

	// shared counts the amounts that both sides have, once any sign is flipped.
	shared int
	// unclearDates says that another layout would do as well.
	unclearDates bool
}

// MatchProfile returns a commented profile that reconciles two tables with no shared key.
func MatchProfile(r Request) string {
	p := &matchProposal{proposal: newProposal(r)}
	for _, columns := range p.columns {
		for _, c := range columns {
			c.cells = c.cells[:min(len(c.cells), matchRows)]
		}
	}
	dated := [2][]*datedColumn{datedColumns(p.columns[job.Left]), datedColumns(p.columns[job.Right])}
	p.findSignedAmounts()
	p.findDates(dated)
	p.findMatchGroups()
	p.findWords()
	return p.writeMatch()
}

// findMatchGroups takes the accounts and currencies of which the sides share several.
func (p *matchProposal) findMatchGroups() {
	for _, words := range []string{"account konto iban", "currency ccy währung devise"} {
		var found [2]*column
		for side, columns := range p.columns {
			if at := slices.IndexFunc(columns, func(c *column) bool { return c.free() && c.mentions(words) }); at >= 0 {
				found[side] = columns[at]
			}
		}
		if slices.Contains(found[:], nil) {
			continue
		}
		left, right := found[job.Left].cells, found[job.Right].cells
		values, shared := len(distinct(slices.Concat(left, right))), sharedValues([2][]string{left, right})
		if values > 1 && 2*shared >= values {
			p.groups = append(p.groups, &pair{sides: found})
			found[job.Left].paired, found[job.Right].paired = true, true
		}
	}
}

func (p *matchProposal) writeMatch() string {
	for side, a := range p.amounts {
		if a != nil && a.expression() != "" {
			shape := &p.Sources[side].Shape
			shape.Derive = append(slices.Clone(shape.Derive), quoteName(a.name)+" = "+a.expression())
		}
	}
	out := p.start()
	out.job.Match = &job.Match{}
	out.block(true)
	out.line("[match]")
	p.writeAmounts(out)
	p.writeDates(out)
	writeNames(out, "reference", p.references)
	writeNames(out, "text", p.texts)
	if len(p.groups) > 0 {
		out.line("by = %s", profile.List(namesOf(job.Left, p.groups...)...))
		if slices.ContainsFunc(p.groups, (*pair).renamed) {
			out.line("right_by = %s", profile.List(namesOf(job.Right, p.groups...)...))
		}
	}
	out.comment("Next period, name this one's output folder:")
	out.comment(`carry_forward = "result"`)

	out.block(p.Gate)
	out.comment("A check that fails ends the run with status 3.")
	out.check("every left row is matched", "open_left")
	out.gap()
	out.check("every right row is matched", "open_right")

	out.block(false)
	out.comment("The matches, open items and suggestions. Paths start from this file's folder.")
	out.line("[[output]]")
	out.line(`dir = "result"`)
	p.writeReport(out)
	return out.String()
}

func (p *matchProposal) writeAmounts(out *draft) {
	left, right := p.amounts[job.Left], p.amounts[job.Right]
	if left == nil || right == nil {
		out.comment("A side has no column that holds only amounts. Name them, and say how they are written:")
		out.comment(`amount = "amount"`)
		return
	}
	switch {
	case p.shared == 0:
		out.comment("No amount is on both sides, so check these columns and their signs.")
	case left.flipped || right.flipped:
		out.comment("%d amounts are on both sides, with opposite signs, so derive flips one side's.", p.shared)
	default:
		out.comment("%d amounts are on both sides.", p.shared)
	}
	writeNames(out, "amount", [2]*column{{name: left.name}, {name: right.name}})
	for _, s := range bySide([2]notation.Notation{left.notation, right.notation}, notation.Notation.Settings) {
		out.setting(s)
	}
}

func (p *matchProposal) writeDates(out *draft) {
	var layouts dates
	var columns [2]*column
	for side, d := range p.dates {
		if layouts.layouts[side] = "iso"; d != nil {
			layouts.layouts[side], columns[side] = d.layout, d.column
		}
	}
	if columns[job.Right] == nil {
		columns[job.Left] = nil // a date that is named must be on both sides
	}
	if slices.Contains(p.dates[:], nil) {
		out.comment("A side has no column that holds only dates, so rows match however far apart they are.")
	}
	if p.unclearDates {
		out.comment("The rows do not tell days from months, so check the layout.")
	}
	writeNames(out, "date", columns)
	for _, s := range layouts.settings() {
		out.setting(s)
	}
}

// writeNames names each side's column for one purpose.
func writeNames(out *draft, key string, columns [2]*column) {
	left, right := *cmp.Or(columns[job.Left], &column{}), *cmp.Or(columns[job.Right], &column{})
	if left.name != "" {
		out.setting(sdk.Setting{Name: key, Value: left.name})
	}
	if right.name != "" && right.name != left.name {
		out.setting(sdk.Setting{Name: key, Value: right.name, Side: "right"})
	}
}
