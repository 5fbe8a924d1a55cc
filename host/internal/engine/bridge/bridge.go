package bridge

import (
	"encoding/binary"
	"errors"
	"iter"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

var errUnbalanced = errors.New("a bridge does not close, which means that an input changed while it was being read")

// Report adds the bridges and their tables to a run's output, after checking that each closes.
func (e *Engine) Report(out *sdk.Output) error {
	bridges, contributions := make([]int64, len(e.specs)), make([]int64, len(e.specs))
	closed := true
	err := e.walk(func(m *measure, _ sdk.Key, a *account) bool {
		bridges[m.spec]++
		contributions[m.spec] += int64(len(a.top))
		closed = a.closes()
		return closed
	})
	if err == nil && !closed {
		err = errUnbalanced
	}
	out.Bridges = e.bridges(func(int) bool { return true })
	for spec := range e.specs {
		out.Tables = append(out.Tables, e.bridgeTable(spec, bridges[spec]), e.contributionTable(spec, contributions[spec]))
	}
	return err
}

func (a *account) closes() bool {
	sum := a.terms[before].amount
	for _, t := range a.terms[added:] {
		sum = sum.Add(t.amount)
	}
	return sum.Cmp(a.terms[after].amount) == 0
}

// walk visits every complete account in report order. A measure with no groups has one account
// even if there are no rows.
func (e *Engine) walk(visit func(m *measure, group sdk.Key, a *account) bool) error {
	var merger spill.Merger
	merger.Start(e.accounts, 0)
	more := merger.Next()
	var name []byte
	var a account
	for index := range e.measures {
		m := &e.measures[index]
		for first := true; ; first = false {
			a, name = account{top: a.top[:0]}, accountName(name, index)
			if more && int(binary.BigEndian.Uint32(merger.Data)) == index {
				stored, _ := splitStored(merger.Data)
				name = append(name[:0], stored...)
			} else if !first || len(m.by) > 0 {
				break
			}
			for ; more; more = merger.Next() {
				other, stored := splitStored(merger.Data)
				if string(other) != string(name) {
					break
				}
				a.merge(stored, m.top)
			}
			if a.trim(m.top); !visit(m, name[measureBytes:], &a) {
				return merger.Close()
			}
		}
	}
	return merger.Close()
}

func (e *Engine) bridges(wanted func(spec int) bool) iter.Seq2[*sdk.Bridge, error] {
	return func(yield func(*sdk.Bridge, error) bool) {
		more := true
		err := e.walk(func(m *measure, group sdk.Key, a *account) bool {
			more = !wanted(m.spec) || yield(e.bridge(m, group, a), nil)
			return more
		})
		if more && err != nil {
			yield(nil, err)
		}
	}
}

// bridge spells an account, with as many decimal places throughout as its longest amount has.
func (e *Engine) bridge(m *measure, group sdk.Key, a *account) *sdk.Bridge {
	scale := max(a.terms[before].amount.Scale(), a.terms[after].amount.Scale())
	spell := func(d decimal.Decimal) string { return d.WithScale(scale).String() }
	term := func(t term) sdk.Term { return sdk.Term{Amount: spell(a.terms[t].amount), Rows: a.terms[t].rows} }
	difference := a.terms[after].amount.Sub(a.terms[before].amount)
	decreases, cancelled := difference.Sub(a.increases), a.increases
	if difference.Sign() > 0 {
		cancelled = decreases.Neg()
	}
	b := &sdk.Bridge{
		Name: e.specs[m.spec].Name, Column: m.sum.Name[job.Left], By: m.groupNames(),
		Before: term(before), Added: term(added), Removed: term(removed), Changed: term(changed),
		Moved: term(moved), Duplicates: term(duplicates), After: term(after),
		Difference: spell(difference), Increases: spell(a.increases), Decreases: spell(decreases), Cancelled: spell(cancelled),
		BlankBefore: a.blanks[job.Left], BlankAfter: a.blanks[job.Right], TopLimit: m.top,
	}
	for field := range group.Fields() {
		b.Group = append(b.Group, string(field))
	}
	for _, c := range a.top {
		var own [2]string
		for side, stated := range c.stated {
			if stated {
				own[side] = spell(c.amounts[side])
			}
		}
		b.Top = append(b.Top, sdk.Contribution{
			Key: c.key, Term: c.term.String(), Amount: spell(c.amount),
			Before: own[job.Left], After: own[job.Right], LeftRow: c.rows[job.Left], RightRow: c.rows[job.Right],
		})
	}
	return b
}

func (m *measure) groupNames() []string {
	names := make([]string, len(m.by))
	for i, by := range m.by {
		names[i] = by.Name[job.Left]
	}
	return names
}
