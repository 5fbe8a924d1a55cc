package main

import (
	"net/url"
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
		"tieout":              func() { os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins())) },
		"tieout-plugin-mysql": main,
	})
}

// A script has a database of its own at $URL, whose password is $PASSWORD, and changes it with
// "sql STATEMENTS". $WRONG has another password.
func TestScripts(t *testing.T) {
	server(t)
	plugintest.Scripts(t, testscript.Params{
		Setup: func(env *testscript.Env) error {
			location := newDatabase(t, "")
			env.Setenv("URL", location.String())
			password, _ := location.User.Password()
			env.Setenv("PASSWORD", password)
			location.User = url.UserPassword(location.User.Username(), "zebra/1")
			env.Setenv("WRONG", location.String())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sql": func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(execute(ts.Getenv("URL"), args[0])) },
		},
	})
}
