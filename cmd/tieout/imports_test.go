package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/tieout/tieout/"

// A treeRule says what the packages under a folder may import, tests aside.
type treeRule struct {
	tree string
	// may lists folders of this module; a trailing slash takes in all that is below.
	may       string
	libraries bool
}

// treeRules go from the particular to the general, and the first that fits a package applies.
var treeRules = []treeRule{
	{"cmd/", "host formats ops", false},
	{"sdk/plugin/", "sdk sdk/internal/", true},
	{"sdk/sdktest/", "sdk sdk/internal/", true},
	{"sdk/internal/", "sdk sdk/internal/", true},
	{"sdk/", "sdk/float80", false},
	{"formats/", "sdk sdk/float80 formats/", true},
	{"ops/", "sdk sdk/float80 ops/", true},
	{"plugins/", "sdk sdk/float80 sdk/plugin plugins/internal/", true},
	{"host/internal/job/", "sdk sdk/float80 host/internal/suggest host/internal/hint", false},
	{"host/internal/registry/", "sdk sdk/plugin host/", true},
	{"host/", "sdk sdk/float80 host/", true},
}

func within(folders, folder string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(f string) bool {
		return f == folder || strings.HasSuffix(f, "/") && strings.HasPrefix(folder+"/", f)
	})
}

func mayImport(folder, imported string) bool {
	at := slices.IndexFunc(treeRules, func(r treeRule) bool { return within(r.tree, folder) })
	own, isOwn := strings.CutPrefix(imported, module)
	domain, _, _ := strings.Cut(imported, "/")
	switch {
	case at < 0:
		return false
	case isOwn:
		return within(treeRules[at].may, own)
	case within("github.com/hashicorp/go-plugin/ google.golang.org/", imported):
		return within("sdk/internal/wire/", folder)
	}
	return treeRules[at].libraries || !strings.Contains(domain, ".")
}

func TestTreesMeetOnlyThroughTheSDK(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name()[0] == '.' || within("testdata docs", entry.Name())) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !mayImport(path.Dir(name), imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheHostLinksNoPluginLibrary(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(listed), module+"host\n") {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	for _, library := range []string{module + "plugins", "parquet", "excelize", "sqlite", "jackc/pgx"} {
		if strings.Contains(string(listed), library) {
			t.Errorf("tieout links %s", library)
		}
	}
}
