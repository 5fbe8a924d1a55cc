package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func isUnexplained(m *sdk.Match) bool {
	return m.Balances != nil && !figure.IsZero(m.Balances.Unexplained)
}

func (b *builder) matchHeadline() phrase.Phrase {
	m := b.run.Match
	switch open := m.Left.Open + m.Right.Open; {
	case b.Passed:
		return phrase.Of("Every row is matched")
	case isUnexplained(m):
		return phrase.Of("The balances differ by an unexplained ", b.amount(m.Balances.Unexplained))
	default:
		return phrase.Count(open, "open item")
	}
}

// addStatement adds what a match comes to: its totals, the proof from its balances, and its groups.
func (b *builder) addStatement(ctx context.Context) error {
	m := b.run.Match
	s := m.Statement
	aligned := alignerOf(s.LeftTotal, s.RightTotal, s.OpenLeft, s.OpenRight, s.Accepted)
	amount := func(decimal string) phrase.Phrase { return b.amount(aligned(decimal)) }
	difference := amount(figure.Less(s.LeftTotal, s.RightTotal))
	b.section("Statement").Scope = true
	b.note("Left is ", b.message(b.run.Inputs[0].Location), ", and right is ", b.message(b.run.Inputs[1].Location), ".")
	b.grid(Grid{Headings: headings("", "Rows", "Amount"), Labels: 1}.with([][]Cell{
		cells("Total of left", m.Left.Matched+m.Left.Open, amount(s.LeftTotal)),
		cells("Less total of right", m.Right.Matched+m.Right.Open, amount(s.RightTotal)),
		styled(Total, "Difference", "", difference),
		cells("Open in left", m.Left.Open, amount(s.OpenLeft)),
		cells("Less open in right", m.Right.Open, amount(s.OpenRight)),
		cells("Differences accepted in matches", "", amount(s.Accepted)),
		styled(Total, "Difference accounted for", "", difference),
	}))
	if carried := nonzero(tally{m.Left.Carried, "left row", ""}, tally{m.Right.Carried, "right row", ""}); carried != nil {
		b.note("The totals include ", carried, " carried in from earlier periods.")
	}
	b.concludeMatch(m)
	if m.Balances != nil {
		b.addBalances(m)
	}
	if len(m.By) == 0 {
		return nil
	}
	return b.addStatementGroups(ctx, m)
}

// alignerOf returns a function that gives an amount as many places as any of these has.
func alignerOf(amounts ...string) func(string) string {
	var all figure.Total
	for _, amount := range amounts {
		all.Add(amount)
	}
	return all.Aligned
}

func (b *builder) concludeMatch(m *sdk.Match) {
	b.conclude(phrase.Count(m.Matches, "match"), " of ", phrase.Count(m.Left.Matched, "left row"), " with ", phrase.Count(m.Right.Matched, "right row"), ".")
	if m.Left.Open+m.Right.Open > 0 {
		b.conclude("Open: ", m.Left.Open, " in left (", b.amount(m.Statement.OpenLeft), ") and ", m.Right.Open, " in right (", b.amount(m.Statement.OpenRight), ").")
	}
	if !figure.IsZero(m.Statement.Accepted) {
		b.conclude("Differences of ", b.amount(m.Statement.Accepted), " were accepted in matches.")
	}
}

// addBalances sets out the reconciliation, from the right side's closing balance to the left's.
func (b *builder) addBalances(m *sdk.Match) {
	s, v := m.Statement, m.Balances
	aligned := alignerOf(v.LeftClosing, v.RightClosing, s.OpenLeft, s.OpenRight, s.Accepted, v.AcceptedEarlier, v.Unexplained)
	amount := func(decimal string) phrase.Phrase { return b.amount(aligned(decimal)) }
	b.section("Proof of the balances")
	unexplained := styled(Total, "Unexplained", "", amount(v.Unexplained))
	if isUnexplained(m) {
		unexplained[2].Style = Fail
		b.conclude("The closing balances differ by ", amount(v.Unexplained), " more than the open items explain.")
	} else {
		b.conclude("The closing balances are fully explained.")
	}
	b.grid(Grid{Headings: headings("", "Rows", "Amount"), Labels: 1}.with([][]Cell{
		cells("Closing balance of right", "", amount(v.RightClosing)),
		cells("Add open in left", m.Left.Open, amount(s.OpenLeft)),
		cells("Less open in right", m.Right.Open, amount(s.OpenRight)),
		cells("Add differences accepted in this period", "", amount(s.Accepted)),
		cells("Add differences accepted earlier", "", amount(v.AcceptedEarlier)),
		styled(Total, "Adjusted balance of right", "", amount(figure.Less(v.LeftClosing, v.Unexplained))),
		cells("Closing balance of left", "", amount(v.LeftClosing)),
		unexplained,
	}))
	var lines [][]Cell
	for _, side := range [][3]string{{"left", v.LeftOpening, v.LeftClosing}, {"right", v.RightOpening, v.RightClosing}} {
		if name, opening, closing := side[0], side[1], side[2]; opening != "" {
			lines = append(lines, cells(name, amount(opening), b.change(aligned(figure.Less(closing, opening))), amount(closing)))
		}
	}
	if lines != nil {
		b.grid(Grid{Caption: phrase.Of("From opening to closing"), Headings: headings("Side", "Opening", "Its own rows", "Closing"), Labels: 1}.with(lines))
	}
	b.test("match", phrase.Of("the closing balances are explained"), isUnexplained(m), phrase.Of(amount(v.Unexplained), " is unexplained"))
}

func (b *builder) addStatementGroups(ctx context.Context, m *sdk.Match) error {
	largest := ranking[sdk.Statement]{limit: b.Lines}
	for s, err := range m.Groups {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		score := 0.0 // groups that all fit stay in their order
		if m.GroupCount > int64(b.Lines) {
			score = math.Max(figure.Magnitude(s.OpenLeft), figure.Magnitude(s.OpenRight))
		}
		largest.offer(score, func() sdk.Statement {
			kept := *s
			kept.Group = slices.Clone(s.Group)
			return kept
		})
	}
	whole := m.Statement
	aligned := alignerOf(whole.LeftTotal, whole.RightTotal)
	var lines [][]Cell
	for _, s := range largest.items() {
		line := cells(b.list(s.Group))
		for _, amount := range []string{s.LeftTotal, s.RightTotal, s.OpenLeft, s.OpenRight, s.Accepted} {
			line = append(line, Cell{Text: b.amount(aligned(amount))})
		}
		lines = append(lines, line)
	}
	b.section("Statement by ", b.list(m.By))
	b.grid(Grid{Headings: headings(b.list(m.By), "Total of left", "Total of right", "Open in left", "Open in right", "Accepted"), Labels: 1}.with(lines))
	omitBeyond(b, len(lines), m.GroupCount, "groups, largest open amounts first", " The JSON report has them all.")
	return nil
}
