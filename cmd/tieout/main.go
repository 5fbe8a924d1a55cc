// Command tieout says whether two datasets agree and, if they do not, why.
package main

import (
	"os"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host"
	"github.com/tieout/tieout/ops"
)

func main() {
	os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins()))
}
