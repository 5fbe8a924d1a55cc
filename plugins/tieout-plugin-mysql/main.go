// Command tieout-plugin-mysql lets tieout read and write MySQL and MariaDB tables.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{
		Name:    "mysql",
		Version: version.String(),
		Formats: []sdk.Format{inputFormat()},
		Sinks:   []sdk.Sink{outputSink()},
	})
}
