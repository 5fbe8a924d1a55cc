// Command tieout-plugin-s3 lets tieout read files from Amazon S3 and compatible servers.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{
		Name:    "s3",
		Version: version.String(),
		Stores:  []sdk.Store{newStore(defaultPatience()).declare()},
	})
}
