package match

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A tally is what some groups add up to. Tallies merge in any order, and survive encoding/gob.
type tally struct {
	Statement statement
	Sides     [2]sideTally
	Passes    []sdk.Pass
	// LatestDay means nothing unless Dated is set.
	LatestDay int32
	Dated     bool

	Suggestions, SuggestedRows int64
	Unsolved, OppositeSigns    int64
	// Decided has an entry for each line of the decisions that found its row.
	Decided []decidedLine
	// Fault is that of the first group, in order of key, that could not be matched.
	Fault *fault
}

type sideTally struct {
	// OwnTotal is of the source's own rows, even those that were carried in too.
	OwnTotal, OpenMagnitude decimal.Decimal
	Carried, Repeated       int64
	// FirstInvalid is the first row whose reference or text is not valid UTF-8, or 0.
	FirstInvalid int64
}

func (s *sideTally) seeInvalid(row int64) {
	if row > 0 && (s.FirstInvalid == 0 || row < s.FirstInvalid) {
		s.FirstInvalid = row
	}
}

type statement struct {
	Totals, Open [2]decimal.Decimal
	Accepted     decimal.Decimal
}

func (s *statement) amounts() [5]*decimal.Decimal {
	return [...]*decimal.Decimal{&s.Totals[job.Left], &s.Totals[job.Right], &s.Open[job.Left], &s.Open[job.Right], &s.Accepted}
}

func (s *statement) add(other *statement) {
	for i, amount := range s.amounts() {
		*amount = amount.Add(*other.amounts()[i])
	}
}

// scale returns the most decimal places that any of the rows has.
func (s *statement) scale() int { return max(s.Totals[job.Left].Scale(), s.Totals[job.Right].Scale()) }

func (s *statement) public(group []string) sdk.Statement {
	text := func(d decimal.Decimal) string { return d.WithScale(s.scale()).String() }
	return sdk.Statement{
		Group: group, LeftTotal: text(s.Totals[job.Left]), RightTotal: text(s.Totals[job.Right]),
		OpenLeft: text(s.Open[job.Left]), OpenRight: text(s.Open[job.Right]), Accepted: text(s.Accepted),
	}
}

func (t *tally) pass(number int) *sdk.Pass {
	for len(t.Passes) <= number {
		t.Passes = append(t.Passes, sdk.Pass{})
	}
	return &t.Passes[number]
}

func (t *tally) seeDay(day int32) {
	if day != pass.NoDay && (!t.Dated || day > t.LatestDay) {
		t.LatestDay, t.Dated = day, true
	}
}

func (t *tally) merge(other *tally) {
	t.Statement.add(&other.Statement)
	for side, o := range other.Sides {
		s := &t.Sides[side]
		s.OwnTotal, s.OpenMagnitude = s.OwnTotal.Add(o.OwnTotal), s.OpenMagnitude.Add(o.OpenMagnitude)
		s.Carried, s.Repeated = s.Carried+o.Carried, s.Repeated+o.Repeated
		s.seeInvalid(o.FirstInvalid)
	}
	for number, o := range other.Passes {
		p := t.pass(number)
		p.Matches, p.LeftRows, p.RightRows = p.Matches+o.Matches, p.LeftRows+o.LeftRows, p.RightRows+o.RightRows
	}
	if other.Dated {
		t.seeDay(other.LatestDay)
	}
	t.Suggestions, t.SuggestedRows = t.Suggestions+other.Suggestions, t.SuggestedRows+other.SuggestedRows
	t.Unsolved, t.OppositeSigns = t.Unsolved+other.Unsolved, t.OppositeSigns+other.OppositeSigns
	t.Decided = append(t.Decided, other.Decided...)
	t.keepFirst(other.Fault)
}

// A fault is a group's error, as data.
type fault struct {
	Group   sdk.Key
	Message hint.Message
	Refused bool
}

func (f *fault) Error() string        { return f.Message[0].Text }
func (f *fault) Is(target error) bool { return f.Refused && target == sdk.ErrRefused }

// fail notes a group's error and lets the others go on, so that the one reported does not depend on
// which worker met its own first.
func (t *tally) fail(group sdk.Key, err error) {
	t.keepFirst(&fault{slices.Clone(group), hint.Describe(err), errors.Is(err, sdk.ErrRefused)})
}

func (t *tally) keepFirst(f *fault) {
	if f != nil && (t.Fault == nil || bytes.Compare(f.Group, t.Fault.Group) < 0) {
		t.Fault = f
	}
}

func (t *tally) err() error {
	if t.Fault == nil {
		return nil
	}
	return hint.Advise(t.Fault, t.Fault.Message[1:])
}
