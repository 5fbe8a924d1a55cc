package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const root = "../.."

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "spark-submit" {
		standInForSpark()
		return
	}
	testscript.Main(m, map[string]func(){"tieout": main})
}

// TestScripts runs testdata/script/AREA/*.txtar, with $EXAMPLE naming the bundled example's folder.
// With UPDATE_SCRIPTS=1, a failing cmp rewrites the expected file in its script.
// TIEOUT_TEST_BIN may name a folder that holds another tieout to test.
func TestScripts(t *testing.T) {
	areas, err := filepath.Glob(filepath.Join(root, "testdata", "script", "*"))
	if err != nil || len(areas) == 0 {
		t.Fatal("found no scripts:", err)
	}
	example, err := filepath.Abs(filepath.Join(root, "testdata", "example"))
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:                 area,
				RequireExplicitExec: true,
				UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"status": status, "bytes": writeBytes, "cmpbytes": compareBytes, "envbytes": setBytes,
					"json": checkJSON,
				},
				Condition: func(name string) (bool, error) {
					if name != "race" {
						return false, errors.New("unknown condition " + name)
					}
					return racing(), nil
				},
				Setup: func(env *testscript.Env) error {
					if folder := os.Getenv("TIEOUT_TEST_BIN"); folder != "" {
						env.Setenv("PATH", folder+string(os.PathListSeparator)+env.Getenv("PATH"))
					}
					env.Setenv("EXAMPLE", example)
					return nil
				},
			})
		})
	}
}

// racing reports whether the race detector is on.
func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// status N PROGRAM ARGS... runs a program that must end with exactly that status.
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("status %d, want %s", got, args[0])
	}
}

// bytes FILE TEXT... writes a file from text with Go's escapes.
func writeBytes(ts *testscript.TestScript, negated bool, args []string) {
	name, text := escaped(ts, negated, args)
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

// cmpbytes FILE TEXT... compares a file, stdout or stderr with text that has Go's escapes.
func compareBytes(ts *testscript.TestScript, negated bool, args []string) {
	name, want := escaped(ts, negated, args)
	if got := ts.ReadFile(name); got != want {
		ts.Fatalf("%s is\n%q, want\n%q", name, got, want)
	}
}

// envbytes NAME TEXT... sets a variable from text with Go's escapes, for use in arguments.
func setBytes(ts *testscript.TestScript, negated bool, args []string) {
	ts.Setenv(escaped(ts, negated, args))
}

func escaped(ts *testscript.TestScript, negated bool, args []string) (name, text string) {
	if negated || len(args) < 2 {
		ts.Fatalf("want a name and some text")
	}
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(strings.Join(args[1:], ""), `"`, `\"`) + `"`)
	ts.Check(err)
	return args[0], text
}
