package main

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestSink(t *testing.T) {
	plugintest.Must(t, sdktest.TestSink(t.Context(), outputSink(), sdktest.SinkCase{
		Options: func() map[string]string {
			return map[string]string{"path": filepath.Join(t.TempDir(), "new", "results")}
		},
		ReadBack: func(options map[string]string, table string) ([][]string, error) {
			rows, err := plugintest.Read(t.Context(), inputFormat(), filepath.Join(options["path"], table+".parquet"), nil)
			return rows[min(1, len(rows)):], err
		},
	}))
}

func TestSinkLosesNothing(t *testing.T) {
	folder := t.TempDir()
	plugintest.Must(t, deliver(t.Context(), &sdk.Delivery{
		Tables: []sdk.Table{plugintest.Extremes()}, Options: map[string]string{"path": folder, "prefix": "../"},
	}))
	got, err := plugintest.Read(t.Context(), inputFormat(), filepath.Join(folder, ".._extremes.parquet"), map[string]string{"binary": "text"})
	want := [][]string{
		{"bytes", "decimal", "vast", "special"},
		{"a\x00\xff", "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
		{"b", "-1", "1e-4000", "nan"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
