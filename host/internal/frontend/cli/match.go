package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

func matchCommand() command {
	return command{
		name:    job.MatchCommand,
		summary: "Reconcile two sides that share no key, such as a ledger and a bank statement",
		usage:   []string{"[flags] LEFT RIGHT"},
		details: func(*app) string {
			return "Rows are matched by references, numbers, names, batches and amounts. Where two readings\n" +
				"fit, neither is taken and both are suggested. Both sides must have one sign convention:\n" +
				"flip one with --right-derive 'amount = -amount'. A profile can declare its own passes."
		},
		examples: []string{
			"tieout match ledger.csv march.ofx --reference invoice --output-dir march",
			"tieout match april.csv april.ofx --reference invoice --carry-forward march --output-dir april",
		},
		grammar: func() grammar { return &matchGrammar{ruleFlags: newNotationFlags()} },
	}
}

type matchGrammar struct {
	Left  string `arg:"" help:"The books: a file or URL, or - for stdin."`
	Right string `arg:"" help:"The statement: a file or URL, or - for stdin."`

	Columns      matchColumns `embed:""`
	RightColumns matchColumns `embed:"" prefix:"right-"`

	Days      *int   `group:"Matching:" placeholder:"N" help:"Let dates be this many days apart (default: 5, or more where a name or number supports it)."`
	Tolerance string `group:"Matching:" placeholder:"N" help:"Let a match's two totals be this far apart (default: 0)."`
	periodFlags

	ruleFlags
	inputFlags

	ExitCode bool `group:"Outputs:" help:"End with status 3 if a row stays open, or the balances are not explained."`
	deliveryFlags
}

type matchColumns struct {
	Amount    string   `group:"Columns:" placeholder:"COLUMN" help:"The signed amount (default: amount)."`
	Date      string   `group:"Columns:" placeholder:"COLUMN" help:"The date (default: date, if there is one)."`
	Reference string   `group:"Columns:" placeholder:"COLUMN" help:"An identifier, such as an invoice number (default: reference, if there is one)."`
	Text      string   `group:"Columns:" placeholder:"COLUMN" help:"Free text, such as a memo (default: text, if there is one)."`
	By        []string `group:"Columns:" placeholder:"COLUMNS" sep:"none" help:"Match only rows that are equal in these, such as an account or a currency."`
}

func (g *matchGrammar) run(ctx context.Context, a *app) error {
	j := newJob(job.MatchCommand, g.Left, g.Right)
	if err := applyFlags(j, g, &g.periodFlags, &g.inputFlags, &g.deliveryFlags); err != nil {
		return err
	}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}

func (g *matchGrammar) apply(j *job.Job) error {
	both, right := &g.Columns, &g.RightColumns
	m := &job.Match{
		Amount: job.NamePair(both.Amount, right.Amount), Date: job.NamePair(both.Date, right.Date),
		Reference: job.NamePair(both.Reference, right.Reference), Text: job.NamePair(both.Text, right.Text),
		Tolerance: g.Tolerance,
	}
	j.Match, j.ExitCode, j.Evidence = m, g.ExitCode, true
	if g.Days != nil {
		m.Window = job.Window{Given: true, Days: *g.Days}
	}
	tolerance, err := parseAmount("tolerance", g.Tolerance)
	switch {
	case err != nil:
		return err
	case tolerance.Sign() < 0:
		return errors.New("--tolerance cannot be negative")
	case m.Window.Days < 0:
		return errors.New("--days cannot be negative")
	}
	var byErr error
	m.By, byErr = parsePairs("by", both.By, right.By)
	m.Rules, err = g.rules()
	return cmp.Or(byErr, err)
}

// parseAmount reads a flag's plain number, which is 0 if the flag is empty.
func parseAmount(flag, text string) (decimal.Decimal, error) {
	value, err := decimal.Parse([]byte(cmp.Or(text, "0")))
	if err != nil {
		return value, fmt.Errorf("--%s takes a plain number, such as 1234.50; %q: %w", flag, text, err)
	}
	return value, nil
}

// periodFlags are those of a match that change from one period to the next. They override what the
// job already holds, and an empty one removes it.
type periodFlags struct {
	CarryForward *string                      `group:"Periods:" placeholder:"DIR" help:"Add the open items of the earlier result in this folder."`
	Sides        sideForms[periodFlagsOfSide] `embed:""`
	Decisions    *string                      `group:"Periods:" placeholder:"FILE" help:"First match the items that this table gives one label, such as lines kept from suggestions.csv."`
}

type periodFlagsOfSide struct {
	Open    *string `group:"Periods:" placeholder:"FILE" help:"Add the open items in this table to that side, for a first period."`
	Opening *string `group:"Periods:" placeholder:"N" help:"That side's opening balance, from which its rows must lead to the closing one."`
	Closing *string `group:"Periods:" placeholder:"N" help:"That side's closing balance. With both, the difference between them is accounted for."`
}

func (f *periodFlags) apply(j *job.Job) error {
	if *f == (periodFlags{}) {
		return nil
	}
	m := j.Match
	if m == nil {
		return errors.New("the flags for periods, such as --carry-forward, need a profile with [match]")
	}
	override := func(setting, flag *string) { *setting = *cmp.Or(flag, setting) }
	override(&m.CarryForward, f.CarryForward)
	override(&m.Decisions, f.Decisions)
	for side, own := range f.Sides.each() {
		override(&m.Open[side], own.Open)
		override(&m.Opening[side], own.Opening)
		override(&m.Closing[side], own.Closing)
		_, openingErr := parseAmount(j.SideName(side)+"-opening", m.Opening[side])
		_, closingErr := parseAmount(j.SideName(side)+"-closing", m.Closing[side])
		if err := cmp.Or(openingErr, closingErr); err != nil {
			return err
		}
	}
	return nil
}
