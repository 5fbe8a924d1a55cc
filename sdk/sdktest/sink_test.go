package sdktest_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// store keeps tables in memory, correctly unless it is given a flaw.
type store struct {
	flaw   string
	tables map[string][][]string
}

func (s *store) deliver(ctx context.Context, d *sdk.Delivery) (err error) {
	staged := map[string][][]string{}
	defer func() {
		if err == nil || s.flaw == "commits a part" || s.flaw == "commits when cancelled" && ctx.Err() != nil {
			maps.Copy(s.tables, staged)
		}
	}()
	for _, table := range d.Tables {
		rows, err := s.load(ctx, table)
		if err != nil && s.flaw != "ignores errors" {
			return err
		}
		if len(rows) > 0 || s.flaw != "skips empty tables" {
			staged[table.Name] = rows
		}
	}
	return nil
}

func (s *store) load(ctx context.Context, table sdk.Table) (rows [][]string, err error) {
	reader, err := table.Open(ctx)
	if err != nil {
		return nil, err
	}
	if s.flaw != "leaks readers" {
		defer func() { err = errors.Join(err, reader.Close()) }()
	}
	for err == nil {
		var b sdk.Batch
		if err = reader.Read(ctx, &b); err != nil && s.flaw == "drops the last batch" {
			break
		}
		for i := range b.Rows {
			var row []string
			for j, column := range table.Columns {
				row = append(row, s.format(column.Type, string(b.Record(i).Field(j))))
			}
			rows = append(rows, row)
		}
	}
	if err == io.EOF {
		err = nil
	}
	return rows, err
}

func (s *store) format(kind sdk.Type, cell string) string {
	number, err := strconv.ParseFloat(cell, 64)
	switch {
	case s.flaw == "trims text":
		return strings.TrimSpace(cell)
	case s.flaw == "makes nulls zero" && kind != sdk.Text && cell == "":
		return "0"
	case err == nil && (kind == sdk.Float || s.flaw == "rounds decimals" && kind == sdk.Decimal):
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return cell
}

func testStore(ctx context.Context, flaw string) error {
	s := &store{flaw: flaw}
	return sdktest.TestSink(ctx, sdk.Sink{Name: "store", Deliver: s.deliver}, sdktest.SinkCase{
		Options: func() map[string]string {
			s.tables = map[string][][]string{}
			return nil
		},
		ReadBack: func(_ map[string]string, table string) ([][]string, error) {
			if rows, ok := s.tables[table]; ok {
				return rows, nil
			}
			return nil, errors.New("no such table")
		},
	})
}

func TestASoundSinkPasses(t *testing.T) {
	if err := testStore(t.Context(), ""); err != nil {
		t.Error(err)
	}
}

func TestFlawedSinksFail(t *testing.T) {
	for flaw, want := range map[string]string{
		"commits a part":         "cannot be opened: table differences: it was left behind",
		"commits when cancelled": "cancelling midway: table differences: it was left behind",
		"ignores errors":         "reported success",
		"skips empty tables":     "only_in_left: no such table",
		"leaks readers":          "not closed",
		"drops the last batch":   "got 0 rows",
		"trims text":             "differences: row 1",
		"makes nulls zero":       "summary: row 2",
		"rounds decimals":        "summary: row 4",
	} {
		if err := testStore(t.Context(), flaw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a sink that %s: got %v, want %q", flaw, err, want)
		}
	}
}
