package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestSink(t *testing.T) {
	plugintest.Must(t, sdktest.TestSink(t.Context(), outputSink(), sdktest.SinkCase{
		Options: func() map[string]string { return map[string]string{"url": newSchema(t, "").String()} },
		ReadBack: func(options map[string]string, table string) ([][]string, error) {
			rows, err := plugintest.Read(t.Context(), inputFormat(), options["url"], map[string]string{"table": table})
			return rows[min(1, len(rows)):], err
		},
	}))
}

func TestSinkLosesNothing(t *testing.T) {
	location := newSchema(t, "").String()
	plugintest.Must(t, deliver(t.Context(), &sdk.Delivery{
		Tables: []sdk.Table{plugintest.Extremes()}, Options: map[string]string{"url": location, "prefix": `"; --`},
	}))
	got, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{"table": `"; --extremes`})
	want := [][]string{
		{"bytes", "decimal", "vast", "special"},
		{`\x6100ff`, "1234567890123456789012345678901234567890.5", "9007199254740993", "-inf"},
		{`\x62`, "-1", "0." + strings.Repeat("0", 3999) + "1", "nan"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
