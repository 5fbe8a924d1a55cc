package profile_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
)

const root = "../../../.."

// TestManualsExamplesRun runs each example profile of the manual, as it is printed there.
func TestManualsExamplesRun(t *testing.T) {
	bin := t.TempDir()
	if text, err := exec.Command("go", "build", "-o", bin, root+"/cmd/tieout", root+"/plugins/tieout-plugin-sqlite").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, text)
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join(root, "testdata", "profiles"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"example": saveExample, "sql": execute, "query": query},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin)
			return nil
		},
	})
}

// example HEADING FILE saves the first TOML block under a heading of the manual.
func saveExample(ts *testscript.TestScript, _ bool, args []string) {
	manual, err := os.ReadFile(filepath.Join(root, "docs", "profiles.md"))
	ts.Check(err)
	found := regexp.MustCompile("(?s)### " + regexp.QuoteMeta(args[0]) + "\\s.*?```toml(.*?)```").FindSubmatch(manual)
	if found == nil {
		ts.Fatalf("the manual has no example under %q", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), found[1], 0o666))
}

// sql DATABASE FILE runs a file of statements.
func execute(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqlite3.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(errors.Join(db.Exec(ts.ReadFile(args[1])), db.Close()))
}

// query DATABASE SELECT VALUE requires a query to start with that value.
func query(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqlite3.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	statement, _, err := db.Prepare(args[1])
	ts.Check(err)
	got := "no row"
	if statement.Step() {
		got = statement.ColumnText(0)
	}
	ts.Check(errors.Join(statement.Err(), statement.Close(), db.Close()))
	if got != args[2] {
		ts.Fatalf("got %q, want %q", got, args[2])
	}
}
