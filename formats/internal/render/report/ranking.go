package report

import (
	"cmp"
	"slices"
)

// A ranking keeps the items of the highest score, and among equals the earliest.
type ranking[T any] struct {
	limit   int
	entries []ranked[T]
	// full says that limit entries score at least floor.
	full  bool
	floor float64
}

type ranked[T any] struct {
	score float64
	item  T
}

// offer calls item only if it may be kept.
func (r *ranking[T]) offer(score float64, item func() T) (kept bool) {
	if r.limit == 0 || r.full && score <= r.floor {
		return false
	}
	if r.entries = append(r.entries, ranked[T]{score, item()}); len(r.entries) == 2*r.limit {
		r.trim()
		r.full, r.floor = true, r.entries[r.limit-1].score
	}
	return true
}

func (r *ranking[T]) trim() {
	slices.SortStableFunc(r.entries, func(x, y ranked[T]) int { return cmp.Compare(y.score, x.score) })
	r.entries = first(r.entries, r.limit)
}

// items returns those kept, highest first.
func (r *ranking[T]) items() []T {
	r.trim()
	items := make([]T, len(r.entries))
	for i, entry := range r.entries {
		items[i] = entry.item
	}
	return items
}
