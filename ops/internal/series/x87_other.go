//go:build !amd64 || purego

package series

import (
	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Without an x87 every fast path declines its work.
const hasX87 = false

func addSplit(*store.Table[splitTotal], []uint32, *sdk.Numbers) (rows int) { return 0 }

func fastSum(*sdk.Numbers) (sum float80.Float, ok bool) { return sum, false }

func fastPowers(*sdk.Numbers, float80.Float, bool) (sums Powers, ok bool) { return sums, false }

func fastProducts(_, _ *sdk.Numbers, _, _ float80.Float) (sum float80.Float, ok bool) {
	return sum, false
}
