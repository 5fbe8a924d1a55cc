// Package plugintest holds what the plugins' tests share.
package plugintest

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tieout/tieout/sdk"
)

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Scripts runs testdata/*.txtar, with $TESTDATA naming that folder. The command
// "status N PROGRAM ARGS..." runs a program that must end with that status.
func Scripts(t *testing.T, params testscript.Params) {
	folder, err := filepath.Abs("testdata")
	Must(t, err)
	setup := params.Setup
	params.Dir, params.RequireExplicitExec = folder, true
	params.Setup = func(env *testscript.Env) error {
		if env.Setenv("TESTDATA", folder); setup == nil {
			return nil
		}
		return setup(env)
	}
	if params.Cmds == nil {
		params.Cmds = map[string]func(*testscript.TestScript, bool, []string){}
	}
	params.Cmds["status"] = status
	testscript.Run(t, params)
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("status %d, want %s", got, args[0])
	}
}

// Read returns a source's column names and then its rows, as far as any error.
func Read(ctx context.Context, format sdk.Format, location string, options map[string]string) (rows [][]string, err error) {
	reader, err := format.Open(ctx, &sdk.Source{Location: location, Header: true, Options: options})
	if err != nil {
		return nil, err
	}
	rows = append(rows, reader.Columns())
	for err == nil {
		var batch sdk.Batch
		err = reader.Read(ctx, &batch)
		for i := range batch.Rows {
			row := make([]string, batch.Record(i).Len())
			for j := range row {
				row[j] = string(batch.Record(i).Field(j))
			}
			rows = append(rows, row)
		}
	}
	if err == io.EOF {
		err = nil
	}
	return rows, errors.Join(err, reader.Close())
}

// Table returns a result table for a sink to store.
func Table(name string, columns []sdk.Column, rows ...[]string) sdk.Table {
	return sdk.Table{Name: name, Columns: columns, Rows: int64(len(rows)), Open: func(context.Context) (sdk.Reader, error) {
		return rowReader(rows), nil
	}}
}

type rowReader [][]string

func (rowReader) Columns() []string { return nil }
func (rowReader) Close() error      { return nil }

func (r rowReader) Read(_ context.Context, b *sdk.Batch) error {
	for _, row := range r {
		for _, cell := range row {
			b.AppendString(cell)
		}
		b.EndRow(0)
	}
	return io.EOF
}

// Extremes returns a table named "extremes" whose columns each hold something that the obvious
// type would lose.
func Extremes() sdk.Table {
	return Table("extremes",
		[]sdk.Column{{Name: "bytes"}, {Name: "decimal", Type: sdk.Decimal}, {Name: "vast", Type: sdk.Float}, {Name: "special", Type: sdk.Float}},
		[]string{"a\x00\xff", "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
		[]string{"b", "-1", "1e-4000", "-nan"})
}
