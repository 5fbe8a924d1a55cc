// Package host runs tieout's command line over a set of built-in extensions.
package host

import (
	"github.com/tieout/tieout/host/internal/frontend/cli"
	"github.com/tieout/tieout/sdk"
)

// Main runs one command on the process's standard streams and returns its exit status.
// As in os.Args, args starts with the program's name.
func Main(args []string, builtins ...sdk.Extension) int {
	return cli.Main(args[min(1, len(args)):], builtins...)
}
