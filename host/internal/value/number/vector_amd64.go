//go:build !purego

package number

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/tieout/tieout/sdk"
)

func packDoubles(dst []sdk.Packed, doubles []float64, scale uint8) (all bool) {
	const lanes = 4
	done, all := 0, true
	if cpu.X86.HasAVX2 && len(dst) >= lanes {
		done = len(dst) &^ (lanes - 1)
		all = packDoublesAVX2(dst[:done], doubles[:done], uint64(scale), math.Pow10(int(scale)), roundingBias, shortDigits)
	}
	return packDoublesPortable(dst[done:], doubles[done:], scale) && all
}

//go:noescape
func packDoublesAVX2(dst []sdk.Packed, doubles []float64, scale uint64, unit, bias, limit float64) (all bool)
