package main

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb/sqldbtest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestSink(t *testing.T) {
	plugintest.Must(t, sdktest.TestSink(t.Context(), outputSink(), sdktest.SinkCase{
		Options: func() map[string]string { return map[string]string{"url": newDatabase(t, "").String()} },
		ReadBack: func(options map[string]string, table string) ([][]string, error) {
			rows, err := plugintest.Read(t.Context(), inputFormat(), options["url"], map[string]string{"table": table})
			return rows[min(1, len(rows)):], err
		},
	}))
}

func TestSinkLosesNothing(t *testing.T) {
	location, long := newDatabase(t, "").String(), strings.Repeat("é", 40)
	names := plugintest.Table("names", []sdk.Column{{Name: "a "}, {Name: "😀?"}, {Name: long}, {Name: "A_"}}, []string{`'\`, "", "😀", "?"})
	plugintest.Must(t, deliver(t.Context(), &sdk.Delivery{
		Tables: []sdk.Table{plugintest.Extremes(), names}, Options: map[string]string{"url": location, "prefix": "`; --"},
	}))
	for table, want := range map[string][][]string{
		"extremes": {
			{"bytes", "decimal", "vast", "special"},
			{`\x6100ff`, "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
			{`\x62`, "-1.0", "1e-4000", "-nan"},
		},
		"names": {{"a_", "_?", long[:64], "A__2"}, {`'\`, "", "😀", "?"}},
	} {
		got, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{"table": "`; --" + table})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAnInterruptedSinkLeavesTheEarlierTablesAndNoOthers(t *testing.T) {
	location := newDatabase(t, "CREATE TABLE first AS SELECT 1 AS id UNION SELECT 2").String()
	ctx, cancel := context.WithCancel(t.Context())
	first := plugintest.Table("first", []sdk.Column{{Name: "x"}}, []string{"1"})
	second := sdk.Table{Name: "second", Columns: first.Columns, Open: func(ctx context.Context) (sdk.Reader, error) {
		cancel()
		return first.Open(ctx)
	}}
	err := deliver(ctx, &sdk.Delivery{Tables: []sdk.Table{first, second}, Options: map[string]string{"url": location, "replace": "true"}})
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), location, nil)
	if rows, _ := sqldbtest.CountRows(t, catalog, "first"); !errors.Is(err, context.Canceled) || rows != 2 || len(catalog.Tables()) != 1 {
		t.Errorf("got %v, the tables %q and %d rows", err, catalog.Tables(), rows)
	}
}
