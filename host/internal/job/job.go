// Package job describes a run as plain data. The command line, a profile and a config each build
// a Job, and one engine runs it. Everything here survives encoding/gob.
package job

import "slices"

// The two sides of a run, as indexes. Left is what compare calls before.
const (
	Left = iota
	Right
)

// The commands that run a job.
const (
	Compare       = "compare"
	Diff          = "diff"
	Explain       = "explain"
	Run           = "run"
	MatchCommand  = "match"
	TablesCommand = "tables"
)

// A Job is everything that a run needs to know.
type Job struct {
	Command string
	Title   string
	Sources [2]Source
	// Rows says how rows are matched. It is nil only if the job has no row diff and no bridges.
	Rows      *Rows
	Summaries []Summary
	Bridges   []Bridge
	Checks    []Check
	Outputs   []Output
	// ExitCode makes a difference end the run with status 3, as a failed check always does.
	ExitCode bool
	// Pins maps a plugin's name to the SHA-256 that its executable must have, in hexadecimal.
	Pins      map[string]string
	Resources Resources
	// Spark is nil for a local run.
	Spark *Spark
	// Settings is a config's effective_config as JSON; when empty, it is derived from the job.
	Settings []byte
	// Protected lists files other than the sources that no output may replace, such as the profile.
	Protected []string
	// Match is set for sides with no shared key. It excludes Rows and Bridges.
	Match *Match
	// Tables makes each source a collection, whose tables are compared by Rows.
	Tables *Tables
	// Evidence adds the version, the time, CommandLine and each input's digest to the reports.
	Evidence    bool
	CommandLine []string
	// Dismissed lists the kinds of suspicion that the user has looked into.
	Dismissed []string
}

// OtherInputs lists the files besides the sources that no output may replace.
func (j *Job) OtherInputs() []string {
	if j.Match == nil {
		return j.Protected
	}
	return slices.Concat(j.Protected, j.Match.Inputs())
}

// WantsEvidence reports whether the reports identify the run, as those of a match always do.
func (j *Job) WantsEvidence() bool { return j.Evidence || j.Match != nil }

// SideName returns what the job's command calls a side.
func (j *Job) SideName(side int) string {
	if j.Command == Compare {
		return [...]string{"before", "after"}[side]
	}
	return [...]string{"left", "right"}[side]
}

// A Source is one side's input.
type Source struct {
	Location string // a path, "-" or a URL
	// Format is empty to go by the extension or scheme, and failing those to read delimited text.
	Format  string
	Options map[string]string
	// SharedOptions were given for both sides at once, so this side's format may lack some.
	SharedOptions map[string]string
	NoHeader      bool
	// Listing holds the files of a folder or a pattern as another process found them.
	Listing []byte
	Shape   Shape
}

// Resources bound a run. None of them changes a result.
type Resources struct {
	Workers  int    // 0 means one for each CPU
	Memory   int64  // bytes; 0 means the default
	TempDir  string // empty means the system's
	KeepTemp bool
}

// Spark sends a job to a cluster.
type Spark struct {
	Master string
	Conf   []string // K=V
}

// An Output is one destination. With a Sink, the tables go there. With a Directory, the result
// files go there. Otherwise the renderer named by Format writes to Path, or to stdout without one.
type Output struct {
	Format, Path string
	Sink         string
	Options      map[string]string // of the renderer or sink

	Directory, Prefix string
	// TextSummary adds summary.txt to the Directory.
	TextSummary bool
	// EscapeFormulas makes CSV results safe to open in a spreadsheet.
	EscapeFormulas bool
}
