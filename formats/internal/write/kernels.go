package write

import "github.com/tieout/tieout/sdk"

// kernels are the inner loops, each of which has a portable and a vector form.
type kernels struct {
	// copyPlain writes cells until one needs quotes for what it holds.
	copyPlain func(*run)
	// doubleQuotes copies text with each quote doubled, and returns the length of the copy.
	doubleQuotes func(out, text []byte) int
}

func portableKernels() kernels { return kernels{copyPlainPortable, doubleQuotesPortable} }

// A run is the state of one batch's encoding.
type run struct {
	out, data             []byte
	cells                 []sdk.Span
	written, cell, column int
	columns, endingBytes  int
	ending                [2]byte
	separator             byte
	quotes, quoteEmpty    bool
}

func (r *run) needsQuotes(text []byte) bool {
	const specials uint64 = 1<<',' | 1<<'"' | 1<<'\r' | 1<<'\n'
	for _, c := range text {
		if c <= ',' && specials>>c&1 != 0 {
			return true
		}
	}
	return false
}

// endCell writes what follows a cell and moves to the next.
func (r *run) endCell() {
	r.cell++
	if r.column++; r.column < r.columns {
		r.out[r.written] = r.separator
		r.written++
		return
	}
	r.out[r.written], r.out[r.written+1] = r.ending[0], r.ending[1]
	r.written, r.column = r.written+r.endingBytes, 0
}

func copyPlainPortable(r *run) {
	for r.cell < len(r.cells) {
		cell := r.cells[r.cell]
		text := r.data[cell.Off : cell.Off+cell.Len]
		switch {
		case len(text) == 0 && r.quoteEmpty:
			r.written += copy(r.out[r.written:], `""`)
		case r.quotes && r.needsQuotes(text):
			return
		default:
			r.written += copy(r.out[r.written:], text)
		}
		r.endCell()
	}
}

func doubleQuotesPortable(out, text []byte) int {
	written := 0
	for _, c := range text {
		// Storing twice spares a branch that could not be predicted.
		out[written], out[written+1] = c, c
		step := 1
		if c == '"' {
			step = 2
		}
		written += step
	}
	return written
}
