// Package formats holds tieout's built-in formats and renderers.
package formats

import "github.com/tieout/tieout/sdk"

// Builtins returns the formats and renderers that are compiled into the host.
func Builtins() sdk.Extension {
	return sdk.Extension{Name: "formats", Formats: readers(), Renderers: append(writers(), reports()...)}
}
