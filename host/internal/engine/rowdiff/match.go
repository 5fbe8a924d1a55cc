package rowdiff

import (
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// A Kind is what became of a row.
type Kind int

// A one-sided kind plus a side gives that side's kind.
const (
	Paired Kind = iota
	OnlyLeft
	OnlyRight
	DuplicateLeft
	DuplicateRight
	kinds
)

// A Match is a row, or a pair of rows, as an Observer sees it. It is valid only during the call.
type Match struct {
	Kind     Kind
	Grouping int
	// Row counts each side's data records from 0. Cells starts with the key and has the carried
	// columns. Both mean nothing for a side that the Kind leaves out.
	Row   [2]int64
	Cells [2][][]byte
}

// An Observer is told of matches, on several workers at once and in no particular order.
type Observer func(worker int, m *Match) error

// Has reports whether the match has a row of the given side.
func (m *Match) Has(side int) bool {
	return m.Kind == Paired || m.Kind == OnlyLeft+Kind(side) || m.Kind == DuplicateLeft+Kind(side)
}

// Side returns the side that the match takes its key from: the left if it has one.
func (m *Match) Side() int {
	if m.Has(job.Left) {
		return job.Left
	}
	return job.Right
}

// Grouping returns the Match.Grouping to observe for totals by some carried columns. Where the
// engine Sums, rows then combine and match within each group.
func (e *Engine) Grouping(by []int) int {
	if !e.Sums() {
		return 0
	}
	at := slices.IndexFunc(e.groupings, func(other []int) bool { return slices.Equal(other, by) })
	if at < 0 {
		at, e.groupings = len(e.groupings), append(e.groupings, by)
	}
	return at
}

// Key returns a match's key as it was matched.
func (l *layout) Key(m *Match) []string {
	key, side := make([]string, l.keys), m.Side()
	var scratch []byte
	for i := range key {
		key[i] = string(l.columns[i].KeyForm(&scratch, side, m.Cells[side][i]))
	}
	return key
}

// Shown returns a match's cells under ShownNames.
func (l *layout) Shown(m *Match) []string { return m.texts(l.shown) }

func (m *Match) texts(columns [2][]reportedColumn) (cells []string) {
	for _, c := range columns[m.Side()] {
		cells = append(cells, string(c.of(m.Cells[m.Side()])))
	}
	return cells
}

func (c reportedColumn) of(cells [][]byte) []byte {
	if c.cell < 0 {
		return nil
	}
	return cells[c.cell]
}
