// Package result holds what a run found, and reaches its one verdict.
package result

import (
	"cmp"

	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/engine/match"
	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A Run is the results of all of a job's parts. Those that it did not have are nil.
type Run struct {
	Job *job.Job
	// Options are those that each side was read with, less the secret ones.
	Options       [2]map[string]string
	Inputs        [2]sdk.Input
	Rows          *rowdiff.Result
	Bridges       *bridge.Result
	Summaries     []*summary.Result
	Match         *match.Result
	Collection    []Table
	IgnoredTables []string
	// Tables are for result files and sinks.
	Tables     []sdk.Table
	Warnings   []hint.Message
	Suspicions []sdk.Suspicion

	// Conclude sets the rest.
	Checks  []sdk.Check
	Verdict sdk.Verdict
	// Untied reports a verdict that the job wants in the exit status.
	Untied bool
}

// Add takes what one part has for the run as a whole.
func (r *Run) Add(tables []sdk.Table, warnings []hint.Message, suspicions []sdk.Suspicion) {
	r.Tables, r.Warnings, r.Suspicions = append(r.Tables, tables...), append(r.Warnings, warnings...), append(r.Suspicions, suspicions...)
}

// RowDiff returns nil unless the run reports a row diff.
func (r *Run) RowDiff() *sdk.RowDiff {
	if r.Rows == nil {
		return nil
	}
	return r.Rows.Diff
}

// A Table is what became of one table of a collection, or of one pair.
type Table struct {
	// Names has each side's name for it, or nothing if that side lacks it.
	Names [2]string
	// Run is nil unless the pair was compared. Err is why it could not be.
	Run    *Run
	Err    error
	Schema []sdk.SchemaChange
	// OwnChecks says that Run's checks, and not equality, decide whether the table fails.
	OwnChecks bool
}

// Name returns the left name, if there is one.
func (t *Table) Name() string { return cmp.Or(t.Names[job.Left], t.Names[job.Right]) }

// Status returns one of the statuses of an sdk.TableDiff.
func (t *Table) Status() string {
	switch {
	case t.Err != nil:
		return sdk.TableError
	case t.Names[job.Right] == "":
		return sdk.TableOnlyInLeft
	case t.Names[job.Left] == "":
		return sdk.TableOnlyInRight
	case t.Run.Verdict.Differs:
		return sdk.TableDifferent
	}
	return sdk.TableEqual
}

// Failed reports whether the table fails the run.
func (t *Table) Failed() bool {
	return t.Run == nil || !t.Run.Verdict.Passed || !t.OwnChecks && t.Run.Verdict.Differs
}
