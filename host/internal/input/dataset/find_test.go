package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/dataset"
)

// named returns files that each hold their own name.
func named(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = fmt.Sprintf(`[["name"],[%q]]`, strings.TrimSuffix(name, ".parquet"))
	}
	return files
}

func TestPatterns(t *testing.T) {
	files := named("a1.parquet", "a10.parquet", "[a]{1}.parquet", "_b.parquet", "x/a2.parquet", "x/y/a3.parquet", "x/_y/a4.parquet", "z/a5.parquet")
	onEachSite(t, files, func(t *testing.T, s *site) {
		for pattern, want := range map[string]string{
			"":             "[a]{1} a1 a10 x/a2 x/y/a3 z/a5",
			"*":            "[a]{1} a1 a10",
			"a?.parquet":   "a1",
			"[a]{?}*":      "[a]{1}",
			"_*":           "_b",
			"*/a*":         "x/a2 z/a5",
			"**/a?.*":      "a1 x/a2 x/y/a3 z/a5",
			"x/**":         "x/a2 x/y/a3",
			"x/**.parquet": "x/a2 x/y/a3",
			"?/":           "x/a2 x/y/a3 z/a5",
			"*/_y/*":       "x/_y/a4",
		} {
			if got := s.read(pattern, nil); got != "name "+want {
				t.Errorf("%q: got %s, want %s", pattern, got, want)
			}
		}
		wantPart(t, s.read("gone/*", nil), "no file matches")
		if d, err := dataset.Find(t.Context(), s.root+"a1.parquet", "", s); d != nil || err != nil {
			t.Errorf("one file gave %v, %v", d, err)
		}
	})
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	s := newSite(t, named("real/a.parquet", "in/b.parquet"))
	link := func(target, name string) {
		if err := os.Symlink(target, filepath.Join(s.dir, "in", name)); err != nil {
			t.Skip(err)
		}
	}
	link("../real", "c")
	wantText(t, s.read("in", nil), "name in/b real/a")
	link("gone", "d.parquet")
	wantPart(t, s.read("in", nil), "d.parquet: cannot stat")
	link(".", "a")
	wantPart(t, s.read("in", nil), "the link leads back")
}

func TestAFolderAsACollection(t *testing.T) {
	files := named("b.csv.gz", "dbo.a.parquet", "c.v2/x/p.csv", "notes.md", "_SUCCESS", "d/_delta_log/0.json")
	onEachSite(t, files, func(t *testing.T, s *site) {
		list := func(where string) string {
			tables, found, err := dataset.Tables(t.Context(), s.root+where, s)
			return strings.ReplaceAll(fmt.Sprint(tables, found, err), s.root, "")
		}
		wantText(t, list(""), "[{b b.csv.gz} {c.v2 c.v2/} {d d/} {dbo.a dbo.a.parquet} {notes.md notes.md}] true <nil>")
		wantText(t, list("notes.md"), "[] false <nil>")
		wantPart(t, list("d"), "it is a Delta Lake table, not a collection")
		s.write("b.parquet", "x")
		wantPart(t, list(""), `both b.csv.gz and b.parquet would be the table "b"`)
	})
}
