package stage_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/stage"
)

func TestFilesAppearTogetherOrNotAtAll(t *testing.T) {
	for name, c := range map[string]struct {
		replace, fails bool
		meanwhile      func(folder string) error
		want           map[string]string
	}{
		"replacing": {true, false, func(string) error { return nil }, map[string]string{"a": "new", "b": "new"}},
		"the last cannot be placed": {
			true, true, func(folder string) error { return os.Mkdir(filepath.Join(folder, "b"), 0o700) },
			map[string]string{"a": "old", "b": ""},
		},
		"another run got there first": {
			false, true, func(folder string) error { return os.WriteFile(filepath.Join(folder, "b"), []byte("theirs"), 0o600) },
			map[string]string{"b": "theirs"},
		},
	} {
		folder := t.TempDir()
		if c.replace {
			plugintest.Must(t, os.WriteFile(filepath.Join(folder, "a"), []byte("old"), 0o600))
		}
		err := stage.Files(t.Context(), folder, []string{"a", "b"}, c.replace, func(i int, draft string) error {
			if i == 1 {
				plugintest.Must(t, c.meanwhile(folder))
			}
			return os.WriteFile(draft, []byte("new"), 0o600)
		})
		entries, listErr := os.ReadDir(folder)
		plugintest.Must(t, listErr)
		got := map[string]string{}
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(folder, entry.Name())) // a folder has none
			got[entry.Name()] = string(content)
		}
		if (err != nil) != c.fails || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v and %q, want %q", name, err, got, c.want)
		}
	}
}
