package bridge

import (
	"encoding/binary"
	"errors"
	"iter"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

var errUnbalanced = errors.New("a bridge does not close, which means that an input changed while it was being read")

// A Result is a job's finished bridges. It stays readable until its space is closed.
type Result struct {
	// Differs reports that some row contributes to some bridge.
	Differs    bool
	Tables     []sdk.Table
	Warnings   []hint.Message
	Suspicions []sdk.Suspicion
	// Bridges are in report order, and each is valid until the next.
	Bridges iter.Seq2[*Bridge, error]
}

// A Bridge accounts for the change in one column's total within one group.
type Bridge struct {
	// Name is the request's, and Column is the left one.
	Name, Column string
	By, Group    []string

	Before, Added, Removed, Changed, Moved, Duplicates, After, Difference decimal.Decimal

	format func() *sdk.Bridge
}

// Format returns the bridge as renderers take it.
func (b *Bridge) Format() *sdk.Bridge { return b.format() }

// Formatted yields the Format of each bridge.
func (r *Result) Formatted(yield func(*sdk.Bridge, error) bool) {
	for b, err := range r.Bridges {
		if err != nil {
			yield(nil, err)
			return
		}
		if !yield(b.Format(), nil) {
			return
		}
	}
}

// Report adds the bridges and their tables to a run's output.
func (e *Engine) Report(out *sdk.Output) error {
	r, err := e.Result()
	out.Bridges, out.Tables = r.Formatted, append(out.Tables, r.Tables...)
	return err
}

// Result returns the bridges, after checking that each closes.
func (e *Engine) Result() (*Result, error) {
	r := &Result{}
	bridges, contributions := make([]int64, len(e.specs)), make([]int64, len(e.specs))
	closed := true
	err := e.walk(func(m *measure, _ sdk.Key, a *account) bool {
		bridges[m.spec]++
		contributions[m.spec] += int64(len(a.top))
		closed = a.closes()
		r.Differs = r.Differs || !a.increases.IsZero() || a.terms[before].amount.Cmp(a.terms[after].amount) != 0
		return closed
	})
	if err == nil && !closed {
		err = errUnbalanced
	}
	r.Bridges = func(yield func(*Bridge, error) bool) {
		more := true
		err := e.walk(func(m *measure, group sdk.Key, a *account) bool {
			t := &a.terms
			b := &Bridge{
				Name: e.specs[m.spec].Name, Column: m.sum.Name[job.Left], By: m.groupNames(),
				Before: t[before].amount, Added: t[added].amount, Removed: t[removed].amount, Changed: t[changed].amount,
				Moved: t[moved].amount, Duplicates: t[duplicates].amount, After: t[after].amount,
				Difference: t[after].amount.Sub(t[before].amount), format: func() *sdk.Bridge { return e.bridge(m, group, a) },
			}
			for field := range group.Fields() {
				b.Group = append(b.Group, string(field))
			}
			more = yield(b, nil)
			return more
		})
		if more && err != nil {
			yield(nil, err)
		}
	}
	for spec := range e.specs {
		r.Tables = append(r.Tables, e.bridgeTable(spec, bridges[spec]), e.contributionTable(spec, contributions[spec]))
	}
	return r, err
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
	b.Listed = func(yield func(*sdk.Contribution, error) bool) {
		for i := 0; i < len(b.Top) && yield(&b.Top[i], nil); i++ {
		}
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
