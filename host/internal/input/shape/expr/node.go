package expr

// A node computes one value for each of some ascending rows. The vector that it returns is indexed
// by row, and is the caller's to change and then release.
type node[T any] func(b *Batch, rows []int32) []T

func constant[T any](value T) node[T] {
	return func(b *Batch, rows []int32) []T {
		out := borrow[T](b)
		for _, row := range rows {
			out[row] = value
		}
		return out
	}
}

func apply[X, R any](x node[X], f func(b *Batch, row int32, x X) R) node[R] {
	return func(b *Batch, rows []int32) []R {
		xs, out := x(b, rows), borrow[R](b)
		for _, row := range rows {
			out[row] = f(b, row, xs[row])
		}
		release(b, xs)
		return out
	}
}

func apply2[X, Y, R any](x node[X], y node[Y], f func(b *Batch, row int32, x X, y Y) R) node[R] {
	return func(b *Batch, rows []int32) []R {
		xs, ys, out := x(b, rows), y(b, rows), borrow[R](b)
		for _, row := range rows {
			out[row] = f(b, row, xs[row], ys[row])
		}
		release(b, xs)
		release(b, ys)
		return out
	}
}

func apply3[X, Y, Z, R any](x node[X], y node[Y], z node[Z], f func(b *Batch, row int32, x X, y Y, z Z) R) node[R] {
	return func(b *Batch, rows []int32) []R {
		xs, ys, zs, out := x(b, rows), y(b, rows), z(b, rows), borrow[R](b)
		for _, row := range rows {
			out[row] = f(b, row, xs[row], ys[row], zs[row])
		}
		release(b, xs)
		release(b, ys)
		release(b, zs)
		return out
	}
}

// scatter computes x for some rows, into out.
func scatter[T any](b *Batch, out []T, x node[T], rows []int32) {
	if len(rows) == 0 {
		return
	}
	xs := x(b, rows)
	for _, row := range rows {
		out[row] = xs[row]
	}
	release(b, xs)
}

// copyOf returns rows in a borrowed vector.
func copyOf(b *Batch, rows []int32) []int32 { return append(borrow[int32](b)[:0], rows...) }

// A memoKey identifies a memo by its address, and so has a size.
type memoKey struct{ _ byte }

// A memo holds the values that a node has computed for the current rows.
type memo[T any] struct {
	values []T
	rounds []int // in which each was computed
}

// memoized returns a node that computes x at most once for each row, and only when it is asked.
func memoized[T any](x node[T]) node[T] {
	if x == nil {
		return nil
	}
	key := &memoKey{}
	return func(b *Batch, rows []int32) []T {
		m, _ := b.memos[key].(*memo[T])
		if m == nil || len(m.values) < b.size {
			m = &memo[T]{make([]T, cap(b.all)), make([]int, cap(b.all))}
			b.memos[key] = m
		}
		missing := borrow[int32](b)[:0]
		for _, row := range rows {
			if m.rounds[row] != b.round {
				m.rounds[row], missing = b.round, append(missing, row)
			}
		}
		scatter(b, m.values, x, missing)
		release(b, missing)
		out := borrow[T](b)
		for _, row := range rows {
			out[row] = m.values[row]
		}
		return out
	}
}
