package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A Result is a finished match. Its sequences and tables last as long as the run's spill space.
type Result struct {
	Match *sdk.Match
	// Tables are matches, open_left, open_right and suggestions.
	Tables     []sdk.Table
	Warnings   []hint.Message
	Suspicions []sdk.Suspicion
	// OpenMagnitude sums the magnitudes of each side's open amounts, so that they cannot cancel.
	OpenMagnitude [2]decimal.Decimal
	// Unexplained is signed, and 0 unless Match.Balances is set.
	Unexplained decimal.Decimal
}

// Finish matches the rows that were scanned, if a cluster has not, and returns the result.
func (e *Engine) Finish(ctx context.Context) (*Result, error) {
	if err := e.matchGroups(ctx); err != nil {
		return nil, err
	}
	t := &e.tally
	if err := t.err(); err != nil {
		return nil, err
	}
	if err := cmp.Or(e.checkBalances(job.Left), e.checkBalances(job.Right), e.prior.Decisions.check(t.Decided)); err != nil {
		return nil, err
	}
	m := &sdk.Match{Statement: t.Statement.public(nil), Passes: e.passes(), Suggestions: e.suggestions, SuggestionCount: t.Suggestions}
	r := &Result{Match: m}
	for _, by := range e.sides[job.Left].by {
		m.By = append(m.By, e.sides[job.Left].in.Columns[by])
	}
	m.Groups, m.GroupCount = e.groupStatements(), e.results[statementsSorter].Count()
	for _, p := range m.Passes {
		m.Matches, m.Left.Matched, m.Right.Matched = m.Matches+p.Matches, m.Left.Matched+p.LeftRows, m.Right.Matched+p.RightRows
	}
	if t.Dated {
		m.AsOf = isoDate(t.LatestDay)
	}
	for side, s := range [...]*sdk.MatchSide{&m.Left, &m.Right} {
		s.Open, s.Carried, s.OpenItems = e.results[openSorter+side].Count(), t.Sides[side].Carried, e.openItems(side)
		oldest, err := e.sumAges(ctx, side, &s.Ages)
		if err != nil {
			return nil, err
		}
		m.OldestOpenDays, r.OpenMagnitude[side] = max(m.OldestOpenDays, oldest), t.Sides[side].OpenMagnitude.WithScale(t.Statement.scale())
	}
	m.Balances, r.Unexplained = e.balances()
	m.Differs = m.Left.Open+m.Right.Open > 0 || !r.Unexplained.IsZero()
	r.Warnings, r.Suspicions = e.warnings(), e.suspicions(m)
	open := [...]sdk.Table{e.openTable(job.Left), e.openTable(job.Right)}
	r.Tables = []sdk.Table{e.matchesTable(m.Left.Matched + m.Right.Matched), open[job.Left], open[job.Right], e.suggestionsTable()}
	var err error
	m.CarryForward, err = e.manifest(ctx, open)
	return r, err
}

// passes lists the decisions, if the job has any, and then the passes.
func (e *Engine) passes() (passes []sdk.Pass) {
	for number, name := range e.passNames() {
		passes = append(passes, *e.tally.pass(number))
		passes[number].Name = name
	}
	decided := len(passes) - 1
	if e.spec.Decisions == "" {
		return passes[:decided]
	}
	return slices.Concat(passes[decided:], passes[:decided])
}

// sumAges divides a side's open rows by age, and returns the greatest.
func (e *Engine) sumAges(ctx context.Context, side int, ages *[5]sdk.Term) (oldest int64, err error) {
	const step, older, undated = 30, 3, 4
	var sums [len(ages)]decimal.Decimal
	var merger spill.Merger
	var l line
	for merger.Start(e.results[openSorter+side], 0); merger.NextUntil(ctx); {
		band := undated
		if l.cut(merger.Data); l.day != pass.NoDay {
			age := int(e.tally.LatestDay - l.day)
			band, oldest = min(max(age-1, 0)/step, older), max(oldest, int64(age))
		}
		ages[band].Rows++
		amount, _ := decimal.Parse(l.amount) // a blank counts as 0
		sums[band] = sums[band].Add(amount)
	}
	for band, sum := range sums {
		ages[band].Amount = sum.WithScale(e.tally.Statement.scale()).String()
	}
	return oldest, merger.Close()
}

// checkBalances fails if a side's own rows do not lead from its opening balance to its closing one.
func (e *Engine) checkBalances(side int) error {
	opening, closing, total := e.opening[side], e.closing[side], e.tally.Sides[side].OwnTotal
	if opening == nil || closing == nil || opening.Add(total).Cmp(*closing) == 0 {
		return nil
	}
	return fmt.Errorf("%s: its rows add up to %s, and so lead from the opening balance of %s to %s; that leaves a gap of %s to the closing balance of %s, so the export is incomplete",
		e.sides[side].in.Name(), total, opening, opening.Add(total), closing.Sub(opening.Add(total)), closing)
}

func (e *Engine) balances() (_ *sdk.Balances, unexplained decimal.Decimal) {
	left, right, s := e.closing[job.Left], e.closing[job.Right], &e.tally.Statement
	if left == nil || right == nil {
		return nil, unexplained
	}
	explained := s.Open[job.Left].Sub(s.Open[job.Right]).Add(s.Accepted).Add(e.prior.Accepted)
	unexplained = left.Sub(*right).Sub(explained).WithScale(s.scale())
	text := func(d *decimal.Decimal) string {
		if d == nil {
			return ""
		}
		return d.WithScale(unexplained.Scale()).String()
	}
	return &sdk.Balances{
		LeftOpening: text(e.opening[job.Left]), RightOpening: text(e.opening[job.Right]), LeftClosing: text(left), RightClosing: text(right),
		AcceptedEarlier: text(&e.prior.Accepted), Unexplained: text(&unexplained),
	}, unexplained
}

func (e *Engine) warnings() (warnings []hint.Message) {
	for side, t := range e.tally.Sides {
		if t.Repeated > 0 {
			warnings = append(warnings, hint.Say(fmt.Sprintf("%s: rows that were also carried in count once, as carried: %d", e.sides[side].in.Name(), t.Repeated)))
		}
		if t.FirstInvalid > 0 {
			warnings = append(warnings, hint.NotUTF8(fmt.Sprintf("%s: row %d", e.sides[side].in.Name(), t.FirstInvalid)))
		}
		if e.opening[side] != nil && e.closing[side] == nil {
			warnings = append(warnings, hint.Say("an opening balance proves nothing without ", sdk.Setting{Name: "closing", Value: "N", Side: sideName(side)}))
		}
	}
	if rows := e.tally.Unsolved; rows > 0 {
		warnings = append(warnings, hint.Say(fmt.Sprintf(
			"rows left open because the search for a combination reached its bound: %d; narrow the pass's days, rows or max_rows", rows)))
	}
	return warnings
}

func (e *Engine) suspicions(m *sdk.Match) (found []sdk.Suspicion) {
	opposite, all := e.tally.OppositeSigns, m.Left.Matched+m.Right.Matched+m.Left.Open+m.Right.Open
	if right := &e.sides[job.Right]; opposite > 2 && 4*opposite > all && opposite > m.Left.Matched+m.Right.Matched {
		name := `"` + strings.ReplaceAll(right.in.Columns[right.amount], `"`, `""`) + `"`
		found = append(found, sdk.Suspicion{
			Kind: "opposite_signs", Side: sideName(job.Right),
			Evidence: fmt.Sprintf("%d of the %d rows would fit a row of the other side if one side's signs were flipped", opposite, all),
			Fix:      []sdk.Setting{{Name: "derive", Value: name + " = -" + name, Side: sideName(job.Right)}},
		})
	}
	return found
}
