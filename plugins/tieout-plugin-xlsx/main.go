// Command tieout-plugin-xlsx lets tieout read and write Excel workbooks.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{
		Name:    "xlsx",
		Version: version.String(),
		Formats: []sdk.Format{inputFormat()},
		Sinks:   []sdk.Sink{outputSink(maxRows)},
	})
}
