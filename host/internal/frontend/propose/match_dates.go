package propose

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
)

const (
	dateWords      = "date day posted booked booking datum buchungstag tag fecha"
	laterDateWords = "due value valuta wertstellung created updated modified entered"
)

// A datedColumn is a column of dates, read in one layout.
type datedColumn struct {
	*column
	layout string
	// days has the day of each row that has one.
	days map[int]int64
}

// datedColumns returns every reading of the column that most likely dates the rows. No column of
// dates is left free.
func datedColumns(columns []*column) (readings []*datedColumn) {
	merit := func(c *column) int {
		return slices.Index([]bool{fold(c.name) == "date", c.mentions(dateWords) && !c.mentions(laterDateWords), !c.mentions(laterDateWords), true}, true)
	}
	var best *column
	for _, c := range columns {
		bare := !slices.ContainsFunc(c.cells, func(cell string) bool { return strings.Trim(cell, " 0123456789") != "" })
		if c.free() && (!bare || c.mentions(dateWords)) && len(datetime.Fitting(c.cells)) > 0 {
			if c.paired = true; best == nil || merit(c) < merit(best) {
				best = c
			}
		}
	}
	if best == nil {
		return nil
	}
	for _, name := range datetime.Fitting(best.cells) {
		layout, _ := datetime.Compile(name) // Fitting gave the name
		d := &datedColumn{best, name, map[int]int64{}}
		for row, cell := range best.cells {
			if t, ok := layout.Read([]byte(strings.TrimSpace(cell))); ok {
				d.days[row] = t.Days()
			}
		}
		readings = append(readings, d)
	}
	return readings
}

// findDates takes the layouts under which all the rows lie in the shortest period. Read the wrong
// way round, a month's days scatter over a year.
func (p *matchProposal) findDates(readings [2][]*datedColumn) {
	for side := range readings {
		if len(readings[side]) == 0 {
			readings[side] = []*datedColumn{nil}
		}
	}
	shortest := int64(math.MaxInt64)
	for _, left := range readings[job.Left] {
		for _, right := range readings[job.Right] {
			candidate := [2]*datedColumn{left, right}
			switch period := periodOf(candidate); cmp.Compare(period, shortest) {
			case -1:
				shortest, p.dates, p.unclearDates = period, candidate, false
			case 0:
				p.unclearDates = p.unclearDates || !sameDays(left, p.dates[job.Left]) || !sameDays(right, p.dates[job.Right])
			}
		}
	}
}

func periodOf(columns [2]*datedColumn) int64 {
	first, last := int64(math.MaxInt32), int64(math.MinInt32)
	for _, d := range columns {
		if d != nil {
			for _, day := range d.days {
				first, last = min(first, day), max(last, day)
			}
		}
	}
	return last - first
}

func sameDays(a, b *datedColumn) bool { return a == b || maps.Equal(a.days, b.days) }
