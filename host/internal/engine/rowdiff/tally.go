package rowdiff

import (
	"fmt"
	"math"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// A tally counts findings. Tallies merge to the same result in any order.
type tally struct {
	// Found counts each kind; for Paired, only the sampled pairs that differ. Unsampled counts
	// those of Found that were not stored.
	Found, Unsampled [kinds]int64
	Columns          []columnTally
	Keys             rule.Diagnosis
	FirstInvalid     [2]int64
	Refusal          *refusal
}

type columnTally struct {
	Mismatches int64
	Diagnosis  rule.Diagnosis
}

// A refusal is a pair of cells that a rule declined to compare. The one that stands first in the
// left side is reported, whichever is met first.
type refusal struct {
	Row    [2]int64
	Column int
	Reason string
}

func newTally(columns int) tally {
	return tally{Columns: make([]columnTally, columns), FirstInvalid: [2]int64{math.MaxInt64, math.MaxInt64}}
}

func (t *tally) merge(other *tally) {
	for kind := range t.Found {
		t.Found[kind] += other.Found[kind]
		t.Unsampled[kind] += other.Unsampled[kind]
	}
	for i := range t.Columns {
		t.Columns[i].Mismatches += other.Columns[i].Mismatches
		t.Columns[i].Diagnosis.Merge(&other.Columns[i].Diagnosis)
	}
	t.Keys.Merge(&other.Keys)
	for side, row := range other.FirstInvalid {
		t.FirstInvalid[side] = min(t.FirstInvalid[side], row)
	}
	t.refuse(other.Refusal)
}

func (t *tally) refuse(r *refusal) {
	if r != nil && (t.Refusal == nil || r.Row[job.Left] < t.Refusal.Row[job.Left]) {
		t.Refusal = r
	}
}

func (r *refusal) err(e *Engine) error {
	return fmt.Errorf("%s, row %d, against %s, row %d, column %q: %w: %s",
		e.inputs[job.Left].Name(), RowNumber(r.Row[job.Left]), e.inputs[job.Right].Name(), RowNumber(r.Row[job.Right]),
		e.columns[r.Column].Name[job.Left], sdk.ErrRefused, strings.TrimPrefix(r.Reason, sdk.ErrRefused.Error()+": "))
}

// RowNumber converts a count of data records from 0 into the number that results show, in which
// the header is row 1.
func RowNumber(row int64) int64 { return row + 2 }
