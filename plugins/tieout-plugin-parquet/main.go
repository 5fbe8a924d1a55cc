// Command tieout-plugin-parquet lets tieout read and write Apache Parquet files.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{
		Name:    "parquet",
		Version: version.String(),
		Formats: []sdk.Format{inputFormat()},
		Sinks:   []sdk.Sink{outputSink()},
	})
}
