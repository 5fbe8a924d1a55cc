// Package ops holds tieout's built-in numerical operations.
package ops

import "github.com/tieout/tieout/sdk"

// Builtins returns the operations that are compiled into the host.
func Builtins() sdk.Extension { return sdk.Extension{Name: "ops"} }
