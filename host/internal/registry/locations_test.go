package registry

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func TestAStoresObjectsGoByTheirExtensions(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("TIEOUT_PLUGIN_PATH", "")
	r := New(sdk.Extension{
		Formats: []sdk.Format{{Name: "rows", Extensions: []string{".rows"}}, {Name: "base", Schemes: []string{"base"}}},
		Stores:  []sdk.Store{{Name: "box", Schemes: []string{"box"}}},
	})
	for location, want := range map[string][2]string{
		"a.rows": {"rows", ""}, "BOX://b/a.ROWS.gz": {"rows", "box"}, "box://b/a": {"", "box"}, "base://host/a.rows": {"base", ""},
	} {
		format, _, formatErr := r.FormatFor(t.Context(), location)
		store, err := r.StoreFor(t.Context(), location)
		got := [2]string{format.Name, ""}
		if store != nil {
			got[1] = store.Name
		}
		if got != want || formatErr != nil || err != nil {
			t.Errorf("%s: got %q, %v, %v", location, got, formatErr, err)
		}
	}
	for location, want := range map[string]string{
		"s3://b/a.rows": "needs the plugin tieout-plugin-s3", "mysql://h/d": "needs the plugin tieout-plugin-mysql",
		"box://b/a.qfx": "needs the plugin tieout-plugin-bank", "ftp://h/a.rows": "no format reads ftp://",
	} {
		_, _, err := r.FormatFor(t.Context(), location)
		wantError(t, err, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}
