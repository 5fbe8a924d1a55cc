package main

import (
	"context"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestSink(t *testing.T) {
	for _, existing := range []bool{false, true} {
		plugintest.Must(t, sdktest.TestSink(t.Context(), outputSink(), sdktest.SinkCase{
			Options: func() map[string]string {
				path := filepath.Join(t.TempDir(), "results.db")
				if existing {
					plugintest.Must(t, execute(path, "CREATE TABLE other (x)"))
				}
				return map[string]string{"path": path}
			},
			ReadBack: func(options map[string]string, table string) ([][]string, error) {
				rows, err := plugintest.Read(t.Context(), inputFormat(), options["path"], map[string]string{"table": table})
				return rows[min(1, len(rows)):], err
			},
		}))
	}
}

func TestSinkLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	plugintest.Must(t, deliver(t.Context(), &sdk.Delivery{
		Tables: []sdk.Table{plugintest.Extremes()}, Options: map[string]string{"path": path, "prefix": `"; --`},
	}))
	got, err := plugintest.Read(t.Context(), inputFormat(), path, map[string]string{"table": `"; --extremes`})
	want := [][]string{
		{"bytes", "decimal", "vast", "special"},
		{`\x6100ff`, "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
		{"b", "-1", "1e-4000", "-nan"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSinkAddsToADatabaseThatAnotherRunCreatesMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	table := plugintest.Table("mine", []sdk.Column{{Name: "x"}}, []string{"1"})
	rows := table.Open
	table.Open = func(ctx context.Context) (sdk.Reader, error) {
		if !exists(path) {
			plugintest.Must(t, execute(path, "CREATE TABLE theirs (x); INSERT INTO theirs VALUES (1)"))
		}
		return rows(ctx)
	}
	plugintest.Must(t, deliver(t.Context(), &sdk.Delivery{Tables: []sdk.Table{table}, Options: map[string]string{"path": path}}))
	got, err := plugintest.Read(t.Context(), inputFormat(), path, map[string]string{"query": "SELECT * FROM mine, theirs"})
	if err != nil || !reflect.DeepEqual(got, [][]string{{"x", "x"}, {"1", "1"}}) {
		t.Errorf("got %q, %v", got, err)
	}
}
