package dataset

import "slices"

// On a cluster, files that are not joined are shared out whole. An offset then counts their stored
// bytes, end to end.

// Boundary returns where the first file at or after an offset starts, or else where the last one ends.
func (d *Dataset) Boundary(offset int64) (start int64) {
	for i := 0; i < len(d.Files) && start < offset; i++ {
		start += d.Files[i].Size
	}
	return start
}

// Restrict leaves the reader only the files that start from one offset up to another, and tells it
// how many rows stand before them. It returns where they end.
func (r *reader) Restrict(from, stop, rows int64) (end int64) {
	start := int64(0)
	r.rows, r.pending = rows, slices.DeleteFunc(r.pending, func(f *fileReader) bool {
		outside := start < from || start >= stop
		start += f.Size
		return outside
	})
	return max(from, r.Boundary(stop))
}
