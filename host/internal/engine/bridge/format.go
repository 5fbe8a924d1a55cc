package bridge

import (
	"iter"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// mostHeld bounds sdk.Bridge.Top.
const mostHeld = 10_000

// A formatter turns a cursor's bridges into text.
type formatter struct {
	*cursor
	// follower reads the lists that are too long to hold. It seldom has to start again.
	follower *cursor
}

// bridge uses up the cursor's contributions, so it is called once for each bridge.
func (f *formatter) bridge() *sdk.Bridge {
	b := f.totals()
	var c contribution
	for len(b.Top) < mostHeld && f.nextContribution(&c) {
		b.Top = append(b.Top, f.contribution(&c))
	}
	b.Listed = func(yield func(*sdk.Contribution, error) bool) {
		for i := 0; i < len(b.Top) && yield(&b.Top[i], nil); i++ {
		}
	}
	if len(b.Top) == mostHeld {
		b.Listed = f.readAgain(f.place)
	}
	return b
}

func (f *formatter) readAgain(place int) iter.Seq2[*sdk.Contribution, error] {
	return func(yield func(*sdk.Contribution, error) bool) {
		if f.follower == nil || f.follower.place >= place {
			f.follower = f.newCursor(f.ctx)
		}
		again := f.follower
		for again.place < place && again.nextBridge() {
		}
		for c := (contribution{}); again.nextContribution(&c); {
			if formatted := again.contribution(&c); !yield(&formatted, nil) {
				return
			}
		}
		if err := again.merger.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// text gives every amount of a bridge as many decimal places as its longest has.
func (c *cursor) text(amount decimal.Decimal) string {
	return amount.WithScale(max(c.terms[before].amount.Scale(), c.terms[after].amount.Scale())).String()
}

// totals returns the current bridge without its contributions.
func (c *cursor) totals() *sdk.Bridge {
	term := func(t term) sdk.Term { return sdk.Term{Amount: c.text(c.terms[t].amount), Rows: c.terms[t].rows} }
	m, difference := c.measure(), c.difference()
	decreases, cancelled := difference.Sub(c.increases), c.increases
	if difference.Sign() > 0 {
		cancelled = decreases.Neg()
	}
	return &sdk.Bridge{
		Name: c.specs[m.spec].Name, Column: m.sum.Name[job.Left], By: m.groupNames(), Group: c.group(),
		Before: term(before), Added: term(added), Removed: term(removed), Changed: term(changed),
		Moved: term(moved), Duplicates: term(duplicates), After: term(after),
		Difference: c.text(difference), Increases: c.text(c.increases), Decreases: c.text(decreases), Cancelled: c.text(cancelled),
		BlankBefore: c.blanks[job.Left], BlankAfter: c.blanks[job.Right],
		TopLimit: m.top, Shown: c.shown, Contributions: c.contributions, Differs: c.contributions > 0,
	}
}

func (c *cursor) contribution(of *contribution) sdk.Contribution {
	var own [2]string
	for side, stated := range of.stated {
		if stated {
			own[side] = c.text(of.amounts[side])
		}
	}
	keys := len(of.cells) - len(c.shown)
	return sdk.Contribution{
		Key: of.cells[:keys:keys], Shown: of.cells[keys:], Term: of.term.String(), Amount: c.text(of.amount),
		Before: own[job.Left], After: own[job.Right], LeftRow: of.rows[job.Left], RightRow: of.rows[job.Right],
	}
}
