package main

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestSink(t *testing.T) {
	plugintest.Must(t, sdktest.TestSink(t.Context(), outputSink(excelize.TotalRows), sdktest.SinkCase{
		Options: func() map[string]string { return map[string]string{"path": filepath.Join(t.TempDir(), "results.xlsx")} },
		ReadBack: func(options map[string]string, table string) ([][]string, error) {
			rows, err := plugintest.Read(t.Context(), inputFormat(), options["path"], map[string]string{"sheet": table})
			return rows[min(1, len(rows)):], err
		},
	}))
}

// checkSheets delivers a table, and has excelize read back the workbook, which must hold no formula.
func checkSheets(t *testing.T, sheetRows int, table sdk.Table, want map[string][][]string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results.xlsx")
	plugintest.Must(t, outputSink(sheetRows).Deliver(t.Context(), &sdk.Delivery{Tables: []sdk.Table{table}, Options: map[string]string{"path": path}}))
	book, err := excelize.OpenFile(path)
	plugintest.Must(t, err)
	got := map[string][][]string{}
	for _, sheet := range book.GetSheetList() {
		rows, rowsErr := book.GetRows(sheet)
		formula, err := book.GetCellFormula(sheet, "A2")
		plugintest.Must(t, errors.Join(rowsErr, err))
		if got[sheet] = rows; formula != "" {
			t.Errorf("sheet %s has the formula %s", sheet, formula)
		}
	}
	plugintest.Must(t, book.Close())
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.60q, want %.60q", got, want)
	}
}

func TestALongTableContinuesOnAnotherSheet(t *testing.T) {
	table := plugintest.Table("a/b", []sdk.Column{{Name: "text"}}, []string{"=1+1"}, []string{"_x000D_"}, []string{"@SUM(A1)"})
	checkSheets(t, 3, table, map[string][][]string{"a_b": {{"text"}, {"=1+1"}, {"_x000D_"}}, "a_b_2": {{"text"}, {"@SUM(A1)"}}})
}

func TestOnlyAFloatIsRounded(t *testing.T) {
	const third = "0.3333333333333333333"
	columns := []sdk.Column{{Name: "mean", Type: sdk.Float}, {Name: "long", Type: sdk.Decimal}, {Name: "amount", Type: sdk.Decimal}}
	checkSheets(t, 10, plugintest.Table("t", columns, []string{third, third, "1.50"}),
		map[string][][]string{"t": {{"mean", "long", "amount"}, {"0.333333333333333", third, "1.50"}}})
}

func TestSinkLosesNothing(t *testing.T) {
	notes := []string{"sheet", "cell", "change", "full text"}
	checkSheets(t, 10, plugintest.Extremes(), map[string][][]string{
		"extremes": {
			{"bytes", "decimal", "vast", "special"},
			{`a\x00\xff`, "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
			{"b", "-1", "1e-4000", "-nan"},
		},
		"altered_cells": {notes, {"extremes", "A2", `bytes written as \xHH`}},
	})
	full := strings.Repeat("é", excelize.TotalCellChars)
	checkSheets(t, 10, plugintest.Table("long", []sdk.Column{{Name: "text"}}, []string{full + "end"}), map[string][][]string{
		"long":          {{"text"}, {full[len("é"):] + "…"}},
		"altered_cells": {notes, {"long", "A2", "cut short", full, "end"}},
	})
}

func TestAlteredCellsAreListedByTheirSheets(t *testing.T) {
	const change = `bytes written as \xHH`
	table := plugintest.Table("a&b", []sdk.Column{{Name: "text"}}, []string{"<"}, []string{"\x01"}, []string{"\x02"})
	checkSheets(t, 3, table, map[string][][]string{
		"a&b":           {{"text"}, {"<"}, {`\x01`}},
		"a&b_2":         {{"text"}, {`\x02`}},
		"altered_cells": {{"sheet", "cell", "change", "full text"}, {"a&b", "A3", change}, {"a&b_2", "A2", change}},
	})
}
