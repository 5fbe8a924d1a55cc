// Package ops holds tieout's built-in numerical operations.
package ops

import (
	"slices"

	"github.com/tieout/tieout/ops/internal/counts"
	"github.com/tieout/tieout/ops/internal/extremes"
	"github.com/tieout/tieout/ops/internal/moments"
	"github.com/tieout/tieout/ops/internal/order"
	"github.com/tieout/tieout/ops/internal/sums"
	"github.com/tieout/tieout/sdk"
)

// Builtins returns the operations that are compiled into the host.
func Builtins() sdk.Extension {
	return sdk.Extension{Name: "ops", Operations: slices.Concat(
		counts.Operations(), sums.Operations(), extremes.Operations(), order.Operations(), moments.Operations(),
	)}
}
