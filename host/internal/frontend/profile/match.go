package profile

import (
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
)

type matchTable struct {
	place
	Amount         text `toml:"amount" help:"The column of signed amounts. By default the one named amount."`
	RightAmount    text `toml:"right_amount" help:"That column's name on the right."`
	Date           text `toml:"date" help:"The column of dates. By default the one named date, if there is one."`
	RightDate      text `toml:"right_date" help:"That column's name on the right."`
	Reference      text `toml:"reference" help:"A column of identifiers. By default the one named reference, if there is one."`
	RightReference text `toml:"right_reference" help:"That column's name on the right."`
	Text           text `toml:"text" help:"A column of free text. By default the one named text, if there is one."`
	RightText      text `toml:"right_text" help:"That column's name on the right."`
	matchLimits

	CarryForward text   `toml:"carry_forward" help:"The folder of an earlier result, whose open items are added."`
	LeftOpen     text   `toml:"left_open" help:"A table of the left side's open items, for a first period."`
	RightOpen    text   `toml:"right_open" help:"A table of the right side's open items, for a first period."`
	LeftOpening  number `toml:"left_opening" help:"The left side's opening balance."`
	LeftClosing  number `toml:"left_closing" help:"The left side's closing balance."`
	RightOpening number `toml:"right_opening" help:"The right side's opening balance."`
	RightClosing number `toml:"right_closing" help:"The right side's closing balance."`
	Decisions    text   `toml:"decisions" help:"A table of the matches that a person made."`

	ExitCode *toggle     `toml:"exit_code" help:"Fail if a row stays open, or the balances are not explained."`
	Passes   []passTable `toml:"pass" help:"Passes to run in order, in place of the default ones."`
}

// matchLimits are the keys that a match and each of its passes have.
type matchLimits struct {
	By        list   `toml:"by" help:"Columns that must be equal within a match. A pass's add to the common ones."`
	RightBy   list   `toml:"right_by" help:"Those columns' names on the right."`
	Days      *whole `toml:"days" help:"How far apart dates may be. It gives a pass of any kind a window."`
	Tolerance number `toml:"tolerance" help:"How far apart a match's two totals may be."`
}

type passTable struct {
	place
	Name text `toml:"name" help:"What the results call the pass. By default its kind."`
	Kind text `toml:"kind" help:"reference, mention, amount, batch or combination."`
	matchLimits

	Where      list   `toml:"where" help:"SQL expressions that a row must satisfy to take part."`
	LeftWhere  list   `toml:"left_where" help:"Those for the left side alone."`
	RightWhere list   `toml:"right_where" help:"Those for the right side alone."`
	Batch      list   `toml:"batch" help:"The columns that the rows of a batch share, in place of their date."`
	RightBatch list   `toml:"right_batch" help:"Those columns' names on the right."`
	MaxRows    *whole `toml:"max_rows" help:"The most rows in a combination. By default 4."`
}

func (*matchTable) ruleKeys() []rule.Setting { return NotationSettings() }

func (b *builder) buildMatch(m *matchTable) {
	names := func(both, right text) job.Pair { return job.NamePair(string(both), string(right)) }
	built := &job.Match{
		Amount: names(m.Amount, m.RightAmount), Date: names(m.Date, m.RightDate),
		Reference: names(m.Reference, m.RightReference), Text: names(m.Text, m.RightText),
		Rules:        b.rules(job.Rules{}, m.node, false),
		CarryForward: b.resolve(string(m.CarryForward)), Decisions: b.resolve(string(m.Decisions)),
		Open:    [2]string{b.resolve(string(m.LeftOpen)), b.resolve(string(m.RightOpen))},
		Opening: [2]string{string(m.LeftOpening), string(m.RightOpening)},
		Closing: [2]string{string(m.LeftClosing), string(m.RightClosing)},
	}
	built.By, built.Window, built.Tolerance = b.matchLimits(m.node, &m.matchLimits)
	for i := range m.Passes {
		built.Passes = append(built.Passes, b.pass(&m.Passes[i]))
	}
	b.job.Match, b.job.Evidence = built, true
	m.ExitCode.setIfGiven(&b.job.ExitCode)
}

func (b *builder) matchLimits(table *node, l *matchLimits) (by []job.Pair, window job.Window, tolerance string) {
	if value, _ := decimal.Parse([]byte(l.Tolerance)); value.Sign() < 0 {
		b.fault(table.at("tolerance"), "it applies in both directions; leave out the minus")
	}
	window = job.Window{Given: l.Days != nil, Days: int(b.between(table.at("days"), l.Days, 0, math.MaxInt32))}
	return b.pairs(table, "by", l.By, l.RightBy, nil), window, string(l.Tolerance)
}

func (b *builder) pass(p *passTable) job.Pass {
	const mostRows = 64
	built := job.Pass{
		Name: string(p.Name),
		Kind: b.choice(p.node, "kind", "kind", p.Kind, job.ByReference, job.ByMention, job.ByAmount, job.ByBatch, job.ByCombination),
		Where: [2][]string{
			slices.Concat(p.Where, p.LeftWhere).strings(), slices.Concat(p.Where, p.RightWhere).strings(),
		},
		Batch:   [2][]string{p.Batch.strings(), p.Batch.strings()},
		MaxRows: int(b.between(p.at("max_rows"), p.MaxRows, 2, mostRows)),
	}
	p.RightBatch.setIfGiven(&built.Batch[job.Right])
	built.By, built.Window, built.Tolerance = b.matchLimits(p.node, &p.matchLimits)
	if p.get("kind") == nil {
		b.fault(p.at("kind"), `missing; say how the pass matches, as in kind = "reference"`)
	}
	if built.Kind != job.ByBatch {
		b.forbid(p.node, `it applies only to kind = "batch"; remove it`, "batch", "right_batch")
	}
	if built.Kind != job.ByCombination {
		b.forbid(p.node, `it applies only to kind = "combination"; remove it`, "max_rows")
	}
	return built
}
