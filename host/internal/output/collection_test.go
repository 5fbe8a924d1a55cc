package output

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryTableGetsAFolderOfItsOwnWithinTheOutput(t *testing.T) {
	parts := rapid.SampledFrom([]string{".", "/", `\`, " ", "a", "A", "_", "2", "nul", "\x00", "\xff", strings.Repeat("é", 90)})
	rapid.Check(t, func(t *rapid.T) {
		names, seen := distinctNames{}, map[string]bool{}
		for _, table := range rapid.SliceOf(rapid.SliceOfN(parts, 1, 4)).Draw(t, "tables") {
			folder := names.take(folderName(strings.Join(table, "")))
			if !filepath.IsLocal(folder) || strings.ContainsAny(folder, "/\\\x00") || folder[0] == '.' || len(folder) > 255 ||
				isDeviceName(folder) || strings.TrimRight(folder, ". ") != folder || seen[strings.ToLower(folder)] {
				t.Fatalf("%q goes into %q", table, folder)
			}
			seen[strings.ToLower(folder)] = true
		}
	})
}
