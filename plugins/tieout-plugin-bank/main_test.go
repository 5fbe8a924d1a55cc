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
		"tieout":             func() { os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins())) },
		"tieout-plugin-bank": main,
	})
}

func TestScripts(t *testing.T) { plugintest.Scripts(t, testscript.Params{}) }
