package scan

import (
	"bytes"
	"math/bits"
	"sort"
)

const (
	// windowBytes keeps a window, its marks and its cells in the first-level cache.
	windowBytes = 16 << 10
	// markSlack lets a kernel store and load whole vectors of marks.
	markSlack = 128
)

// A bitmap has a bit for each byte of a window.
type bitmap [windowBytes / 64]uint64

// next returns the first bit that is set from one position up to another, or else the latter.
func (m *bitmap) next(from, to uint32) uint32 {
	for from < to {
		if word := m[from/64] >> (from % 64); word != 0 {
			return min(from+uint32(bits.TrailingZeros64(word)), to)
		}
		from = from&^63 + 64
	}
	return to
}

// countInBlock counts the bits before a position in its own block.
func (m *bitmap) countInBlock(at uint32) uint32 {
	return uint32(bits.OnesCount64(m[at/64%uint32(len(m))] & (1<<(at%64) - 1)))
}

// A window is an index of the separators in a stretch of data that starts at a record boundary.
// Its positions count from that boundary.
type window struct {
	// data is read in whole blocks of 64 bytes. What a kernel finds at one position never depends
	// on later bytes, so whatever lies past the end is harmless.
	data                     []byte
	separator, ending, quote byte
	blanks                   bool   // fields end at runs of spaces and tabs
	csv, quoting             uint64 // all ones if a CR, and if a quote, is special
	// Unless leading is 0, a kernel may list only so many marks of a record, and its ending. It
	// lists all those of a record with more than widest.
	leading, widest uint32

	findings
	// doubled has the second of each pair of quotes, and breaks each line ending within quotes.
	doubled, breaks bitmap
	// marks has 0 and then the position after each separator and record ending.
	marks [1 + windowBytes + markSlack]uint32
	// ends has 0 and then the index in marks of each record ending.
	ends [1 + windowBytes + markSlack]uint32

	// A kernel that lists only leading marks keeps all of them here, and each record's start.
	marked [windowBytes/64 + 1]uint64          //nolint:unused // the linter does not read assembly
	starts [1 + windowBytes + markSlack]uint32 //nolint:unused // the linter does not read assembly
}

// findings sum up what an index kernel met.
type findings struct {
	records int
	// reach is the first byte that only the scalar machine can judge, or else past the last block.
	reach int
	// special is set if there may be a CR or a quote, and quoted if there may be a quote.
	special, quoted bool
	// These are zero if their bitmaps are.
	anyDoubled, anyBreak uint64
}

func newWindow(d *Dialect) *window {
	w := &window{separator: d.Separator[0], ending: d.Ending, blanks: d.Syntax == Blanks}
	if d.isCSV() {
		w.csv = ^uint64(0)
		if d.Quote != "" {
			w.quote, w.quoting = d.Quote[0], w.csv
		}
	}
	return w
}

// fitsWindows reports whether single bytes are enough to tell where fields and records end.
func (d *Dialect) fitsWindows() bool {
	return len(d.Separator) == 1 && (!d.isCSV() || d.Ending == '\n')
}

// load indexes data, and counts the whole, certain records in it that start before stop.
func (w *window) load(k *kernels, data []byte, stop int) {
	if w.anyDoubled|w.anyBreak != 0 {
		blocks := min(w.reach/64+1, len(w.doubled))
		clear(w.doubled[:blocks])
		clear(w.breaks[:blocks])
	}
	w.data, w.findings = data, findings{}
	k.index(w)
	reach := uint32(min(w.reach, len(data)))
	unfit := func(record int) bool { return w.start(record+1) > reach || int(w.start(record)) >= stop }
	if w.records > 0 && unfit(w.records-1) {
		w.records = sort.Search(w.records, unfit)
	}
}

func (w *window) start(record int) uint32 { return w.marks[w.ends[record]] }

// readWindow consumes the records of one window, and reports whether there were any.
func (d *decoder) readWindow(stop int) (bool, error) {
	if d.window == nil {
		d.window, d.cutter = newWindow(&d.Dialect), newCutter(&d.Dialect, d.Projection)
	}
	w, base := d.window, d.at
	end := min(base+windowBytes, d.nextEscape(), base+(cap(d.data)-base)&^63)
	if end == base {
		return false, nil
	}
	w.leading, w.widest = d.leadingMarks(), d.cutter.most
	w.load(&d.kernels, d.data[base:end], stop-base)
	for record := 0; record < w.records; record++ {
		if record = d.cutRows(base, record); record == w.records {
			break
		}
		if err := d.record(); err != nil {
			return false, err
		}
		if rows := d.batch.Rows; d.All && d.Spare == 0 && len(rows) > 0 {
			d.cutter.takeAll(int(rows[len(rows)-1].Width))
		}
	}
	return w.records > 0, nil
}

// leadingMarks returns how many of a record's marks the cutter needs, if by the last window that is
// at most a third of them, and otherwise 0.
func (d *decoder) leadingMarks() uint32 {
	w, c := d.window, d.cutter
	if d.All || w.records == 0 {
		return 0
	}
	if width := (w.ends[w.records] + uint32(w.records) - 1) / uint32(w.records); width < 3*c.least || width > c.most {
		return 0
	}
	return max(c.least, 1)
}

// nextEscape returns the position of the next escape character, or the end of the data.
func (d *decoder) nextEscape() int {
	if d.escapeAt < d.at {
		d.escapeAt = len(d.data)
		if d.Escape != "" {
			if gap := bytes.IndexByte(d.data[d.at:], d.Escape[0]); gap >= 0 {
				d.escapeAt = d.at + gap
			}
		}
	}
	return d.escapeAt
}
