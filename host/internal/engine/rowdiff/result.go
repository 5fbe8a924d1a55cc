package rowdiff

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A Result is a finished row diff. It stays readable until its space is closed.
type Result struct {
	// Diff and Tables are nil if the rows were matched only for bridges.
	Diff       *sdk.RowDiff
	Tables     []sdk.Table
	Warnings   []hint.Message
	Suspicions []sdk.Suspicion
	// Dropped counts each side's source rows whose key's sums came to zero.
	Dropped [2]int64
	// Paired has the positions of the key's columns and then of the compared ones.
	Paired [][2]int

	findings *findingSet
}

// Archive lets the result outlive the part of a space that it was computed in.
func (r *Result) Archive(ctx context.Context) error {
	for _, sorter := range r.findings.sorted {
		if err := sorter.Archive(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) result() (*Result, error) {
	if e.tally.Fault != nil {
		return nil, e.tally.Fault.err()
	}
	r := &Result{Warnings: e.warnings(), Suspicions: e.suspicions(), findings: &findingSet{e.layout, e.findings}}
	for side := range r.Dropped {
		r.Dropped[side] = e.tally.Sides[side].Dropped
	}
	for _, c := range e.columns[:e.compared] {
		r.Paired = append(r.Paired, c.Position)
	}
	counts, err := e.counts()
	if err != nil || e.spec.MatchOnly {
		return r, err
	}
	r.Diff = e.diff(r.findings, counts)
	r.Tables = r.findings.tables(r.Diff.Counts)
	return r, nil
}

func (e *Engine) diff(findings *findingSet, counts sdk.Counts) *sdk.RowDiff {
	d := &sdk.RowDiff{
		Counts: counts, KeyCauses: e.keyCauses(), Shown: e.ShownNames(), Rules: e.rulesInForce(),
		Headers: [2][]string{namesOf(e.source[job.Left]), namesOf(e.source[job.Right])},
		Sample:  sdk.Sample{Requested: e.spec.SampleSize, Seed: e.spec.SampleSeed},
		Changed: findings.changes(Paired), OnlyLeft: findings.changes(OnlyLeft), OnlyRight: findings.changes(OnlyRight),
		Duplicates: findings.changes(DuplicateLeft, DuplicateRight),
	}
	if e.sample != nil {
		d.Sample.Actual = e.sample.Size
	}
	for i, c := range e.columns[:e.compared] {
		if i < e.firstValue() {
			d.Key = append(d.Key, c.Name[job.Left])
			continue
		}
		t := &e.tally.Columns[i]
		d.Columns = append(d.Columns, sdk.ColumnDiff{Left: c.Name[job.Left], Right: c.Name[job.Right], Mismatches: t.Mismatches, Causes: t.Diagnosis.Causes()})
		if d.Counts.DifferentCells += t.Mismatches; e.Sums() {
			d.SummedColumns = append(d.SummedColumns, c.Name[job.Left])
		}
	}
	var unpaired [2][]int
	unpaired, d.IgnoredColumns = e.pairing.uncompared(e.layout)
	for side, names := range [...]*[]string{&d.OnlyLeftColumns, &d.OnlyRightColumns} {
		for _, position := range unpaired[side] {
			if !e.isUnnamed(side, position) || e.tally.Sides[side].Filled[position] {
				*names, d.Differs = append(*names, e.pairing.binders[side].Names()[position]), true
			}
		}
	}
	for _, sorter := range e.findings {
		d.Differs = d.Differs || sorter.Count() > 0
	}
	return d
}

func (e *Engine) keyCauses() []sdk.Cause {
	if e.wholeRows {
		return e.tally.Keys.Causes(nil)
	}
	return e.tally.Keys.Causes(e.KeyNames())
}

func (e *Engine) counts() (sdk.Counts, error) {
	t := &e.tally
	var rows [2]int64
	for side, s := range t.Sides {
		rows[side] = s.Rows - s.Combined - s.Dropped
	}
	c := sdk.Counts{
		TotalLeftRows: rows[job.Left], TotalRightRows: rows[job.Right],
		LeftUniqueKeys: rows[job.Left] - t.Found[DuplicateLeft], RightUniqueKeys: rows[job.Right] - t.Found[DuplicateRight],
		OnlyInLeft: t.Found[OnlyLeft] - t.Unsampled, OnlyInRight: t.Found[OnlyRight], DifferentRows: t.Found[Paired],
		DuplicateKeysLeft: t.Found[DuplicateLeft], DuplicateKeysRight: t.Found[DuplicateRight],
	}
	c.Matched = c.LeftUniqueKeys - t.Found[OnlyLeft]
	switch {
	case c.Matched != c.RightUniqueKeys-t.Found[OnlyRight]:
		return c, errors.New("internal error: the two sides disagree on how many keys they share")
	case e.sample == nil:
	case e.index == nil:
		c.Matched = t.SampledPairs
	default:
		c.Matched = e.sample.Size - c.OnlyInLeft
	}
	return c, nil
}
