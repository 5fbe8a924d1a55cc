package rowdiff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// A tally counts rows and findings. Tallies merge to the same result in any order.
type tally struct {
	// Found counts each kind; for Paired, only the sampled pairs that differ.
	Found [kinds]int64
	// Unsampled counts the rows on the left alone that a sample leaves out.
	Unsampled int64
	// SampledPairs is complete only where there is no index.
	SampledPairs      int64
	NullsAgainstEmpty int64
	Sides             [2]sideTally
	Columns           []columnTally
	Keys              rule.KeyDiagnosis
	Fault             *fault
}

type sideTally struct {
	// Of all the Rows that reach the engine, Combined were summed into an earlier one, and Dropped
	// summed to zero.
	Rows, Combined, Dropped int64
	BlankKeys               int64
	FirstInvalid            int64
	// Filled has the positions of the unnamed columns that hold something.
	Filled      map[int]bool
	Abbreviated abbreviatedKeys
}

type columnTally struct {
	Mismatches int64
	Diagnosis  rule.Diagnosis
}

// A fault is an error that matching met. The one that stands first in the sources is reported,
// whichever is met first.
type fault struct {
	Side    int
	Row     int64
	Message string
	// Refusal, if set, follows the message and makes the error an sdk.ErrRefused.
	Refusal string
}

func newTally(l *layout) tally {
	t := tally{Columns: make([]columnTally, l.compared)}
	for side := range t.Sides {
		t.Sides[side] = sideTally{FirstInvalid: math.MaxInt64, Filled: map[int]bool{}}
	}
	return t
}

func (t *tally) merge(other *tally) {
	for kind := range t.Found {
		t.Found[kind] += other.Found[kind]
	}
	t.Unsampled += other.Unsampled
	t.SampledPairs += other.SampledPairs
	t.NullsAgainstEmpty += other.NullsAgainstEmpty
	for side := range t.Sides {
		t.Sides[side].merge(&other.Sides[side])
	}
	for i := range t.Columns {
		t.Columns[i].Mismatches += other.Columns[i].Mismatches
		t.Columns[i].Diagnosis.Merge(&other.Columns[i].Diagnosis)
	}
	t.Keys.Merge(&other.Keys)
	t.fail(other.Fault)
}

func (t *sideTally) merge(other *sideTally) {
	t.Rows += other.Rows
	t.Combined += other.Combined
	t.Dropped += other.Dropped
	t.BlankKeys += other.BlankKeys
	t.FirstInvalid = min(t.FirstInvalid, other.FirstInvalid)
	maps.Copy(t.Filled, other.Filled)
	t.Abbreviated.merge(other.Abbreviated)
}

func (t *tally) fail(f *fault) {
	if first := t.Fault; f != nil && (first == nil ||
		cmp.Or(cmp.Compare(f.Side, first.Side), cmp.Compare(f.Row, first.Row), cmp.Compare(f.Message, first.Message)) < 0) {
		t.Fault = f
	}
}

// refusal places the error of a rule that declined to compare the loaded pair.
func (c *comparer) refusal(column int, err error) *fault {
	row := c.match.Row
	return &fault{
		Row: row[job.Left], Refusal: strings.TrimPrefix(err.Error(), sdk.ErrRefused.Error()+": "),
		Message: fmt.Sprintf("%s, row %d, against %s, row %d, column %q",
			c.inputs[job.Left].Name(), c.RowNumber(job.Left, row[job.Left]),
			c.inputs[job.Right].Name(), c.RowNumber(job.Right, row[job.Right]), c.columns[column].Name[job.Left]),
	}
}

func (f *fault) err() error {
	if f.Refusal != "" {
		return fmt.Errorf("%s: %w: %s", f.Message, sdk.ErrRefused, f.Refusal)
	}
	return errors.New(f.Message)
}
