package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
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

	formatter *formatter
}

// Formatted yields each bridge as renderers take it.
func (r *Result) Formatted(yield func(*sdk.Bridge, error) bool) {
	for b, err := range r.Bridges {
		if err != nil {
			yield(nil, err)
			return
		}
		if !yield(b.formatter.bridge(), nil) {
			return
		}
	}
}

// A measureTally sums up all the bridges of one measure.
type measureTally struct {
	bridges, contributions, listed int64
	noise                          [2]int64
}

// Finish returns the bridges, after checking that each closes. They are readable until ctx ends.
func (e *Engine) Finish(ctx context.Context) (*Result, error) {
	if err := e.Flush(ctx); err != nil {
		return nil, err
	}
	r, tallies := &Result{Bridges: e.bridges(ctx), Suspicions: e.suspicions()}, make([]measureTally, len(e.measures))
	c := e.newCursor(ctx)
	for c.nextBridge() {
		if err := c.check(); err != nil {
			return nil, cmp.Or(c.close(), err)
		}
		t := &tallies[c.index]
		t.bridges, t.contributions = t.bridges+1, t.contributions+c.contributions
		t.listed += min(c.contributions, int64(c.measure().top))
		t.noise[job.Left], t.noise[job.Right] = t.noise[job.Left]+c.noise[job.Left], t.noise[job.Right]+c.noise[job.Right]
		r.Differs = r.Differs || c.contributions > 0
		if group := c.group(); r.Warnings == nil && !utf8.ValidString(strings.Join(group, ",")) {
			r.Warnings = append(r.Warnings, hint.NotUTF8(fmt.Sprintf("group %q", group)))
		}
	}
	r.Warnings = append(r.Warnings, e.noiseWarnings(tallies)...)
	for spec := range e.specs {
		r.Tables = append(r.Tables, e.tables(spec, tallies)...)
	}
	return r, c.close()
}

func (c *cursor) check() error {
	if err := c.currencies.Err(); err != nil {
		where := fmt.Sprintf("column %q", c.measure().sum.Name[job.Left])
		if group := c.group(); group != nil {
			where += fmt.Sprintf(", group %q", group)
		}
		advice := hint.Say("; keep the currencies in groups of their own with ", sdk.Setting{Name: "by", Value: "COLUMNS"})
		return hint.Advise(fmt.Errorf("%s: %w", where, err), advice)
	}
	if !c.closes() {
		return errUnbalanced
	}
	return nil
}

func (e *Engine) bridges(ctx context.Context) iter.Seq2[*Bridge, error] {
	return func(yield func(*Bridge, error) bool) {
		f := &formatter{cursor: e.newCursor(ctx)}
		for f.nextBridge() {
			m, t := f.measure(), &f.terms
			if !yield(&Bridge{
				Name: e.specs[m.spec].Name, Column: m.sum.Name[job.Left], By: m.groupNames(), Group: f.group(),
				Before: t[before].amount, Added: t[added].amount, Removed: t[removed].amount, Changed: t[changed].amount,
				Moved: t[moved].amount, Duplicates: t[duplicates].amount, After: t[after].amount,
				Difference: f.difference(), formatter: f,
			}, nil) {
				return
			}
		}
		if err := f.close(); err != nil {
			yield(nil, err)
		}
	}
}

func (a *aggregate) difference() decimal.Decimal {
	return a.terms[after].amount.Sub(a.terms[before].amount)
}
