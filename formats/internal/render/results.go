package render

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A summary's table has, after its keys, the control columns and then a block for each result.
const (
	presenceColumn = iota
	rankColumn
	rankStateColumn
	controlColumns
)

const (
	beforeColumn = iota
	afterColumn
	differenceColumn
	differenceStateColumn
	percentageColumn
	percentageStateColumn
	resultColumns
)

// A summaryRow is the cells of one key of a summary.
type summaryRow struct {
	key, control, results []string
}

func (r summaryRow) result(i int) []string {
	return r.results[i*resultColumns : (i+1)*resultColumns]
}

// summaryRows yields rows whose slices are valid until the next step.
func summaryRows(ctx context.Context, s *sdk.Summary) iter.Seq2[summaryRow, error] {
	keys := s.Table.Keys
	return func(yield func(summaryRow, error) bool) {
		stopped := false
		err := eachRow(ctx, s.Table, func(cells []string) bool {
			stopped = !yield(summaryRow{cells[:keys], cells[keys : keys+controlColumns], cells[keys+controlColumns:]}, nil)
			return !stopped
		})
		if err != nil && !stopped {
			yield(summaryRow{}, err)
		}
	}
}

func eachRow(ctx context.Context, table sdk.Table, visit func(cells []string) (more bool)) (err error) {
	reader, err := table.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	var batch sdk.Batch
	cells := make([]string, len(table.Columns))
	for ctx.Err() == nil {
		batch.Reset()
		err := reader.Read(ctx, &batch)
		for row := range batch.Rows {
			for i := range cells {
				cells[i] = string(batch.Record(row).Field(i))
			}
			if !visit(cells) {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// summaryKey returns the names of a summary's key columns, which its table labels key(NAME).
func summaryKey(s *sdk.Summary) []string {
	names := make([]string, s.Table.Keys)
	for i := range names {
		names[i] = s.Table.Columns[i].Name
		if inner, labelled := strings.CutPrefix(names[i], "key("); labelled {
			names[i] = strings.TrimSuffix(inner, ")")
		}
	}
	return names
}

// A term is one step of a bridge.
type term struct {
	name string
	sdk.Term
}

func termsOf(b *sdk.Bridge) [7]term {
	return [...]term{
		{"before", b.Before}, {"added", b.Added}, {"removed", b.Removed}, {"changed", b.Changed},
		{"moved", b.Moved}, {"duplicates", b.Duplicates}, {"after", b.After},
	}
}

func isZero(decimal string) bool { return strings.Trim(decimal, "+-0.") == "" }

// moves reports whether any row contributes to a bridge, even if the contributions cancel.
func moves(b *sdk.Bridge) bool { return !isZero(b.Difference) || !isZero(b.Cancelled) }

// differs reports whether any part of a run found a difference.
func differs(out *sdk.Output) (bool, error) {
	found := out.Rows != nil && out.Rows.Differs
	for _, summary := range out.Summaries {
		found = found || summary.Differs
	}
	if found || out.Bridges == nil {
		return found, nil
	}
	for bridge, err := range out.Bridges {
		if err != nil || moves(bridge) {
			return err == nil, err
		}
	}
	return false, nil
}

func failedChecks(out *sdk.Output) (failed int) {
	for _, check := range out.Checks {
		if !check.Passed {
			failed++
		}
	}
	return failed
}
