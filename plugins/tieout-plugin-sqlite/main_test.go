package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host"
	"github.com/tieout/tieout/ops"
	"github.com/tieout/tieout/plugins/internal/plugintest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"tieout":               func() { os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins())) },
		"tieout-plugin-sqlite": main,
	})
}

// In a script, "sql FILE STATEMENTS" changes a database.
func TestScripts(t *testing.T) {
	plugintest.Scripts(t, testscript.Params{Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"sql": func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(execute(ts.MkAbs(args[0]), args[1])) },
	}})
}
