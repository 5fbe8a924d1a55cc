// Package store keeps the per-group state of accumulators, in memory that grows without copying.
package store

import (
	"unsafe"

	"github.com/tieout/tieout/sdk"
)

// A Table holds PageSize groups in each of its pages.
const (
	PageBits = 8
	PageSize = 1 << PageBits
)

// A Table holds one T for each group, at first its zero value.
type Table[T any] struct {
	Pages []*[PageSize]T
}

// At returns the state of a group that Grow has made room for.
func (t *Table[T]) At(group uint32) *T { return &t.Pages[group>>PageBits][group%PageSize] }

// Len returns the number of groups that there is room for.
func (t *Table[T]) Len() int { return len(t.Pages) * PageSize }

// Grow makes room for at least so many groups.
func (t *Table[T]) Grow(call *sdk.Call, groups int) error {
	if groups <= t.Len() {
		return nil
	}
	const maxSparePages = 512
	needed := (groups - t.Len() + PageSize - 1) / PageSize
	pages, err := Allocate[[PageSize]T](call, max(needed, min(len(t.Pages), maxSparePages)))
	clear(pages) // a fresh page that is read before it is written faults twice
	for i := range pages {
		t.Pages = append(t.Pages, &pages[i])
	}
	return err
}

// Allocate returns n zero values, unless the host has no room for them.
func Allocate[T any](call *sdk.Call, n int) ([]T, error) {
	const huge = 2 << 20
	bytes := n * int(unsafe.Sizeof(*new(T)))
	if call.Reserve != nil {
		if err := call.Reserve(int64(bytes)); err != nil {
			return nil, err
		}
	}
	block := make([]T, n)
	if bytes >= huge {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), bytes))
	}
	return block, nil
}

// Resize gives a scratch slice the length n, without keeping its contents.
func Resize[T any](call *sdk.Call, scratch *[]T, n int) error {
	if n > cap(*scratch) {
		block, err := Allocate[T](call, n+n/8)
		if err != nil {
			return err
		}
		*scratch = block
	}
	*scratch = (*scratch)[:n]
	return nil
}
