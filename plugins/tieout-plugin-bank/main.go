// Command tieout-plugin-bank lets tieout read bank statements in OFX, MT940 and CAMT.053.
package main

import (
	"github.com/tieout/tieout/plugins/internal/version"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

func main() {
	plugin.Serve(sdk.Extension{Name: "bank", Version: version.String(), Formats: []sdk.Format{inputFormat()}})
}
