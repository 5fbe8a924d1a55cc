package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/tieout/tieout/host/internal/job"
)

func rowDetails(*app) string {
	return "COLUMNS is a list of names with commas between them. A name that holds a comma goes in\n" +
		`double quotes ("net, EUR") or has a backslash before the comma.`
}

// rowFlags are shared by the commands that match rows.
type rowFlags struct {
	columnFlags
	Verify bool `group:"Rows and columns:" help:"Compare equal rows byte for byte instead of trusting their hashes."`

	kong.Plugins          // holds a flag for each rule
	Rule         []string `group:"Rules:" placeholder:"COLUMNS:RULE[=VALUE]" sep:"none" help:"Set any rule above for some columns, as in amount:tolerance=0.01."`

	dialectFlags
	sourceFlags

	ExitCode   bool `group:"Outputs:" help:"End with status 3 if the sides differ."`
	NoProgress bool `group:"Outputs:" help:"Draw no progress bars on a terminal."`
	folderFlags
	outputFlags

	resourceFlags
	memoryFlags

	given []givenFlag
}

type givenFlag struct{ flag, value string }

func newRowFlags() rowFlags { return rowFlags{Plugins: kong.Plugins{ruleFlags()}} }

func (f *rowFlags) observe(flag, value string) error {
	f.given = append(f.given, givenFlag{flag, value})
	return nil
}

// firstGiven returns the first flag on the command line that is one of these.
func (f *rowFlags) firstGiven(flags ...string) string {
	for _, given := range f.given {
		if slices.Contains(flags, given.flag) {
			return given.flag
		}
	}
	return ""
}

func (f *rowFlags) job(command, left, right string) (*job.Job, error) {
	j := &job.Job{
		Command: command,
		Sources: [2]job.Source{{Location: left}, {Location: right}},
		Rows:    &job.Rows{},
		Outputs: []job.Output{{Format: "table"}},
	}
	if err := cmp.Or(f.columnFlags.apply(j), f.applyRules(j.Rows), f.dialectFlags.apply(j), f.folderFlags.apply(j)); err != nil {
		return nil, usageError{err}
	}
	return j, f.applyToAnyJob(j)
}

// applyToAnyJob applies the flags that mean the same with a config as without.
func (f *rowFlags) applyToAnyJob(j *job.Job) error {
	j.ExitCode, j.Rows.Verify = f.ExitCode, f.Verify
	return applyFlags(j, &f.sourceFlags, &f.outputFlags, &f.resourceFlags, &f.memoryFlags)
}

// folderFlags ask for the result files.
type folderFlags struct {
	OutputDir    *string `group:"Outputs:" placeholder:"DIR" help:"Write the result tables as CSV, and summary.json, to this folder."`
	OutputPrefix *string `group:"Outputs:" placeholder:"TEXT" help:"Start those files' names with this (default: comparison_)."`
}

func (f *folderFlags) apply(j *job.Job) error {
	switch {
	case f.OutputDir == nil && f.OutputPrefix != nil:
		return errors.New("--output-prefix needs --output-dir")
	case f.OutputDir == nil:
	case *f.OutputDir == "":
		return errors.New("--output-dir needs a folder")
	default:
		j.Outputs = append(j.Outputs, job.Output{Directory: *f.OutputDir, Prefix: *cmp.Or(f.OutputPrefix, new(job.DefaultPrefix))})
	}
	return nil
}

// dialectFlags are short ways to set the formats' commonest options.
type dialectFlags struct {
	Delimiter      string `group:"Sources:" placeholder:"X" help:"Split both sides' fields at X instead of finding the separator."`
	LeftDelimiter  string `group:"Sources:" placeholder:"X" help:"The same for the left side."`
	RightDelimiter string `group:"Sources:" placeholder:"X" help:"The same for the right side."`
	Encoding       string `group:"Sources:" placeholder:"NAME" help:"Read both sides in this encoding, such as cp1252 (default: utf-8)."`
	LeftEncoding   string `group:"Sources:" placeholder:"NAME" help:"The same for the left side."`
	RightEncoding  string `group:"Sources:" placeholder:"NAME" help:"The same for the right side."`
	SkipRows       string `group:"Sources:" placeholder:"N" help:"Skip this many lines above both sides' headers."`
	LeftSkipRows   string `group:"Sources:" placeholder:"N" help:"The same for the left side."`
	RightSkipRows  string `group:"Sources:" placeholder:"N" help:"The same for the right side."`
}

func (f *dialectFlags) apply(j *job.Job) error {
	options := func(delimiter, encoding, skipRows string) map[string]string {
		all := map[string]string{"delimiter": delimiter, "encoding": encoding, "skip-rows": skipRows}
		maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
		return all
	}
	for side := range j.Sources {
		j.Sources[side].SharedOptions = options(f.Delimiter, f.Encoding, f.SkipRows)
	}
	j.Sources[job.Left].Options = options(f.LeftDelimiter, f.LeftEncoding, f.LeftSkipRows)
	j.Sources[job.Right].Options = options(f.RightDelimiter, f.RightEncoding, f.RightSkipRows)
	return nil
}
