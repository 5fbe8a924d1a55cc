package rowdiff

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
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

	findings [kinds]*spill.Sorter
}

// Archive lets the result outlive the part of a space that it was computed in, and its inputs.
func (r *Result) Archive(ctx context.Context) error {
	for _, sorter := range r.findings {
		if err := sorter.Archive(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Report adds the finished diff to a run's output.
func (e *Engine) Report(out *sdk.Output) error {
	r, err := e.Result()
	if err != nil {
		return err
	}
	out.Rows, out.Tables = r.Diff, append(out.Tables, r.Tables...)
	for _, warning := range r.Warnings {
		out.Warnings = append(out.Warnings, warning.In(hint.Flags))
	}
	return nil
}

// Result returns the outcome, once the engine has finished.
func (e *Engine) Result() (*Result, error) {
	if e.tally.Refusal != nil {
		return nil, e.tally.Refusal.err(e)
	}
	r := &Result{findings: e.findings}
	for _, c := range e.columns[:e.shown] {
		r.Paired = append(r.Paired, c.Position)
	}
	warn := func(texts []string) {
		for _, text := range texts {
			r.Warnings = append(r.Warnings, hint.Say(text))
		}
	}
	counts, err := e.counts([2]int64{e.inputs[job.Left].Rows(), e.inputs[job.Right].Rows()})
	if err != nil || e.spec.MatchOnly {
		warn(lookalikeWarnings(e.tally.Keys.Causes()))
		return r, err
	}
	rows := &sdk.RowDiff{
		Counts: counts, KeyCauses: e.tally.Keys.Causes(),
		OnlyLeftColumns: e.unpaired[job.Left], OnlyRightColumns: e.unpaired[job.Right],
		Sample:  sdk.Sample{Requested: e.spec.SampleSize, Seed: e.spec.SampleSeed},
		Changed: e.changes(Paired), OnlyLeft: e.changes(OnlyLeft), OnlyRight: e.changes(OnlyRight),
		Duplicates: e.changes(DuplicateLeft, DuplicateRight),
	}
	if e.sample != nil {
		rows.Sample.Actual = e.sample.Size
	}
	for i, c := range e.columns[:e.shown] {
		if i < e.firstValue() {
			rows.Key = append(rows.Key, c.Name[job.Left])
			continue
		}
		tally := &e.tally.Columns[i]
		rows.Columns = append(rows.Columns, sdk.ColumnDiff{
			Left: c.Name[job.Left], Right: c.Name[job.Right], Mismatches: tally.Mismatches, Causes: tally.Diagnosis.Causes(),
		})
		rows.Counts.DifferentCells += tally.Mismatches
	}
	rows.Differs = len(rows.OnlyLeftColumns)+len(rows.OnlyRightColumns) > 0
	for kind := range kinds {
		rows.Differs = rows.Differs || e.tally.stored(kind) > 0
	}
	r.Diff, r.Tables = rows, e.tables(rows.Counts)
	warn(e.warnings())
	return r, nil
}

// firstValue returns the first of the columns that a report lists as compared.
func (p *plan) firstValue() int {
	if p.wholeRows {
		return 0
	}
	return p.keys
}

func (e *Engine) counts(rows [2]int64) (sdk.Counts, error) {
	t := &e.tally
	c := sdk.Counts{
		TotalLeftRows: rows[job.Left], TotalRightRows: rows[job.Right],
		LeftUniqueKeys: rows[job.Left] - t.Found[DuplicateLeft], RightUniqueKeys: rows[job.Right] - t.Found[DuplicateRight],
		OnlyInLeft: t.stored(OnlyLeft), OnlyInRight: t.Found[OnlyRight], DifferentRows: t.Found[Paired],
		DuplicateKeysLeft: t.Found[DuplicateLeft], DuplicateKeysRight: t.Found[DuplicateRight],
	}
	c.Matched = c.LeftUniqueKeys - t.Found[OnlyLeft]
	if c.Matched != c.RightUniqueKeys-t.Found[OnlyRight] {
		return c, errors.New("internal error: the two sides disagree on how many keys they share")
	}
	if e.sample != nil {
		c.Matched = e.sample.Size - c.OnlyInLeft
	}
	return c, nil
}

func (e *Engine) warnings() []string {
	warnings := duplicateWarnings([2]int64{e.tally.Found[DuplicateLeft], e.tally.Found[DuplicateRight]}, e.spec.DropIn)
	for side, row := range e.tally.FirstInvalid {
		if row != math.MaxInt64 {
			warnings = append(warnings, fmt.Sprintf("%s: row %d is not valid UTF-8; if the file has another encoding, name it with --encoding",
				e.inputs[side].Name(), RowNumber(row)))
		}
	}
	return warnings
}

// A finding is a stored finding, unpacked. Its cells point into the record.
type finding struct {
	Match
	mismatches []int
}

func (p *plan) newFinding() *finding {
	return &finding{Match: Match{Cells: [2][][]byte{make([][]byte, p.shown), make([][]byte, p.shown)}}}
}

func (f *finding) unpack(kind Kind, record spill.Record) {
	f.Kind, f.mismatches = kind, f.mismatches[:0]
	if kind != Paired {
		f.Row[f.Side()] = int64(record.Hi)
		pack.Split(f.Cells[f.Side()], record.Data)
		return
	}
	count, rest := pack.CutNumber(record.Data)
	for range count {
		var column int
		column, rest = pack.CutNumber(rest)
		f.mismatches = append(f.mismatches, column)
	}
	left, right := pack.Cut(rest)
	f.Row = [2]int64{int64(record.Hi), int64(record.Lo)}
	pack.Split(f.Cells[job.Left], left)
	pack.Split(f.Cells[job.Right], right)
}

// Side returns the side that the match takes its key from: the left if it has one.
func (m *Match) Side() int {
	if m.Has(job.Left) {
		return job.Left
	}
	return job.Right
}

// Key returns a match's key as it was matched.
func (p *plan) Key(m *Match) []string {
	key := make([]string, p.keys)
	var scratch []byte
	for i, cell := range m.Cells[m.Side()][:p.keys] {
		key[i] = string(p.columns[i].rule.Key(&scratch, cell))
	}
	return key
}

// KeyNames returns the left names of the columns that Key returns.
func (p *plan) KeyNames() []string {
	names := make([]string, p.keys)
	for i := range names {
		names[i] = p.columns[i].Name[job.Left]
	}
	return names
}

func (e *Engine) changes(of ...Kind) iter.Seq2[*sdk.RowChange, error] {
	return func(yield func(*sdk.RowChange, error) bool) {
		f := e.newFinding()
		var m spill.Merger
		for _, kind := range of {
			more := true
			for m.Start(e.findings[kind], 0); more && m.Next(); {
				f.unpack(kind, m.Record)
				more = yield(e.change(f), nil)
			}
			err := m.Close()
			if more && err != nil {
				yield(nil, err)
			}
			if !more || err != nil {
				return
			}
		}
	}
}

func (e *Engine) change(f *finding) *sdk.RowChange {
	texts := func(side int) (cells []string, row int64) {
		if !f.Has(side) {
			return nil, 0
		}
		cells = make([]string, e.shown-e.firstValue())
		for i := range cells {
			cells[i] = string(f.Cells[side][e.firstValue()+i])
		}
		return cells, RowNumber(f.Row[side])
	}
	change := &sdk.RowChange{Key: e.Key(&f.Match)}
	change.Left, change.LeftRow = texts(job.Left)
	change.Right, change.RightRow = texts(job.Right)
	for _, column := range f.mismatches {
		change.Mismatches = append(change.Mismatches, column-e.keys)
	}
	return change
}
