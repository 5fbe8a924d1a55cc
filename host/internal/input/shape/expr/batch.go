package expr

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A Batch is the rows that one goroutine evaluates expressions on, and the memory for doing so.
// Texts are spans of Data, to which new ones are appended.
type Batch struct {
	Data []byte
	// Fault is that of the first row that had one. Values from that row on mean nothing.
	Fault Fault

	cells   []sdk.Span
	columns []int // of each row's cells, ascending
	size    int
	all     []int32
	room    int // how far Data may grow
	limit   int

	cancelled func() error

	pools   []any // a *pool[T] for each T in use
	memos   map[*memoKey]any
	round   int // counts the calls of Load
	scratch []byte
}

// A Fault is an error in one row. Column is the source's, or -1.
type Fault struct {
	Row, Column int
	Err         error
}

// NewBatch returns a Batch for rows that have some ascending columns of a source. One load of rows
// may make limit bytes of new text. The end of the context is a fault in the first row.
func NewBatch(ctx context.Context, columns []int, limit int) *Batch {
	return &Batch{cancelled: ctx.Err, columns: columns, limit: limit, memos: map[*memoKey]any{}}
}

// Load replaces the rows, and returns the numbers of them all, which must not be changed.
func (b *Batch) Load(data []byte, cells []sdk.Span, rows int) []int32 {
	b.Data, b.cells, b.size, b.Fault = data, cells, rows, Fault{Row: rows}
	b.room, b.round = min(len(data)+b.limit, math.MaxInt32), b.round+1
	for row := len(b.all); row < rows; row++ {
		b.all = append(b.all, int32(row))
	}
	return b.all[:rows]
}

func (b *Batch) bytes(s sdk.Span) []byte { return b.Data[s.Off : s.Off+s.Len] }

func (b *Batch) isBlank(s sdk.Span) bool { return s.Len == 0 || len(text.Trim(b.bytes(s))) == 0 }

// since returns the text that was appended from an offset on.
func (b *Batch) since(start int) sdk.Span {
	return sdk.Span{Off: uint32(start), Len: uint32(len(b.Data) - start)}
}

func (b *Batch) add(text string) sdk.Span {
	start := len(b.Data)
	b.Data = append(b.Data, text...)
	return b.since(start)
}

// reserve reports whether Data may grow by so many bytes, and fails the row if not.
func (b *Batch) reserve(row int32, bytes int, at *syntax.Node) bool {
	if bytes > b.room-len(b.Data) && b.first(row) {
		b.failIn(row, at, fmt.Errorf("%w: a block of rows makes more than %d MiB of text", sdk.ErrRefused, b.limit>>20))
	}
	return bytes <= b.room-len(b.Data) && b.first(row)
}

// first reports that no fault is known at or before a row.
func (b *Batch) first(row int32) bool { return int(row) < b.Fault.Row }

// worthMatching reports whether a row still counts, for work that may take long.
func (b *Batch) worthMatching(row int32) bool {
	if err := b.cancelled(); err != nil {
		b.Fault = Fault{0, -1, err}
	}
	return b.first(row)
}

// failIn places a fault in a part of an expression.
func (b *Batch) failIn(row int32, at *syntax.Node, err error) {
	if b.first(row) {
		b.Fault = Fault{int(row), -1, fmt.Errorf("in %.80s: %w", at, err)}
	}
}

// failAt places a fault in the cell that a text was cut from, or else in the given column.
func (b *Batch) failAt(row int32, s sdk.Span, column int, err error) {
	if !b.first(row) {
		return
	}
	for slot, cell := range b.cells[int(row)*len(b.columns):][:len(b.columns)] {
		if s.Len > 0 && cell.Off <= s.Off && s.Off < cell.Off+cell.Len {
			column = b.columns[slot]
		}
	}
	b.Fault = Fault{int(row), column, err}
}

// A pool holds vectors that are free for use.
type pool[T any] struct{ free [][]T }

func poolOf[T any](b *Batch) *pool[T] {
	for _, p := range b.pools {
		if p, ok := p.(*pool[T]); ok {
			return p
		}
	}
	p := &pool[T]{}
	b.pools = append(b.pools, p)
	return p
}

// borrow returns a vector with a place for every row, and anything in it.
func borrow[T any](b *Batch) (vector []T) {
	if p := poolOf[T](b); len(p.free) > 0 {
		vector, p.free = p.free[len(p.free)-1], p.free[:len(p.free)-1]
	}
	return slices.Grow(vector[:0], b.size)[:b.size]
}

func release[T any](b *Batch, vector []T) {
	p := poolOf[T](b)
	p.free = append(p.free, vector)
}
