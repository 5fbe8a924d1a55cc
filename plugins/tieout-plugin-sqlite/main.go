// Command tieout-plugin-sqlite lets tieout read and write SQLite databases.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{
		Name:    "sqlite",
		Version: version.String(),
		Formats: []sdk.Format{inputFormat()},
		Sinks:   []sdk.Sink{outputSink()},
	})
}
