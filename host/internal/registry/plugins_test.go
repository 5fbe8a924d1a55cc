//go:build unix

package registry

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func TestMain(m *testing.M) {
	if format := os.Getenv("SERVE_FORMAT"); format != "" {
		plugin.Serve(sdk.Extension{Formats: []sdk.Format{{Name: format}}})
	}
	m.Run()
}

// install makes plugins from pairs of a name and the format that it offers. Each leaves a file
// NAME.ran in dir when it runs.
func install(t *testing.T, formats map[string]string) (ctx context.Context, r *Registry, dir string, digests map[string]string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir, digests = t.TempDir(), map[string]string{}
	for name, format := range formats {
		script := fmt.Appendf(nil, "#!/bin/sh\n: > '%s/%s.ran'\nSERVE_FORMAT=%s exec '%s'\n", dir, name, format, self)
		if err := os.WriteFile(filepath.Join(dir, prefix+name), script, 0o700); err != nil {
			t.Fatal(err)
		}
		digests[name] = fmt.Sprintf("%X", sha256.Sum256(script))
	}
	t.Setenv("TIEOUT_PLUGIN_PATH", dir)
	t.Setenv("PATH", "")
	r = New()
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return hclog.WithContext(t.Context(), hclog.NewNullLogger()), r, dir, digests
}

func TestAPluginThatFailsItsPinNeverRuns(t *testing.T) {
	ctx, r, dir, digests := install(t, map[string]string{"a": "x", "b": "x"})
	wantError(t, r.Pin(map[string]string{"b": digests["a"]}), "is not the pinned one: its SHA-256 is "+strings.ToLower(digests["b"]))
	_, err := r.Format(ctx, "x")
	wantError(t, err, "tieout-plugin-b was not started: its SHA-256 is "+strings.ToLower(digests["b"]))
	if ran, _ := filepath.Glob(filepath.Join(dir, "*.ran")); ran != nil {
		t.Error("these ran:", ran)
	}
}

func TestOnlyAPluginThatSuppliedSomethingIsInUse(t *testing.T) {
	ctx, r, dir, digests := install(t, map[string]string{"a": "x", "b": "y"})
	for range 2 {
		if err := r.Pin(digests); err != nil {
			t.Fatal(err)
		}
		if _, err := r.Format(ctx, "y"); err != nil {
			t.Fatal(err)
		}
	}
	if got := r.PluginsInUse(); !slices.Equal(got, []string{filepath.Join(dir, prefix+"b")}) {
		t.Errorf("got %q", got)
	}
}

func TestAPinThatCannotProtectIsAnError(t *testing.T) {
	ctx, r, _, digests := install(t, map[string]string{"a": "x"})
	wantError(t, r.Pin(map[string]string{"a": "abcd"}), "64 hexadecimal digits")
	wantError(t, r.Pin(map[string]string{"typo": digests["a"]}), "tieout-plugin-typo is not beside")
	if _, err := r.Format(ctx, "x"); err != nil {
		t.Fatal(err)
	}
	wantError(t, r.Pin(digests), "started before it was pinned")
}

func TestWindowsRunsOnlyExeFiles(t *testing.T) {
	for file, want := range map[string]string{"Tieout-Plugin-Fixed.EXE": "fixed", "tieout-plugin-fixed": "", "tieout-plugin-fixed.bat": "", "tieout.exe": ""} {
		if got := pluginName(file, "windows"); got != want {
			t.Errorf("%s gives %q, want %q", file, got, want)
		}
	}
}
