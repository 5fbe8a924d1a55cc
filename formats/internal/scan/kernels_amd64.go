//go:build !purego

package scan

import (
	"golang.org/x/sys/cpu"

	"github.com/tieout/tieout/sdk"
)

// supportedKernels lists what this processor can run, the fastest first.
func supportedKernels() (supported []kernels) {
	if x := &cpu.X86; x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPCLMULQDQ && x.HasPOPCNT {
		if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512VBMI2 {
			supported = append(supported, kernels{"avx512", indexAVX512, cutAVX2, unquoteAMD64})
		}
		supported = append(supported, kernels{"avx2", indexAsNeededAVX2, cutAVX2, unquoteAMD64})
	}
	return append(supported, portableKernels())
}

// indexAsNeededAVX2 lists only the marks that are wanted, since without AVX-512 listing them costs
// more than finding them.
func indexAsNeededAVX2(w *window) {
	if w.leading == 0 {
		indexAVX2(w)
		return
	}
	indexEndsAVX2(w)
	listLeadingAVX2(w)
}

//go:noescape
func indexAVX2(w *window)

//go:noescape
func indexEndsAVX2(w *window)

//go:noescape
func listLeadingAVX2(w *window)

//go:noescape
func indexAVX512(w *window)

//go:noescape
func cutAVX2(c *cutter, w *window)

//go:noescape
func unquoteAMD64(cells []sdk.Span, data []byte, quote byte) (found bool)
