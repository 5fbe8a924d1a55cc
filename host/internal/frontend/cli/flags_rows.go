package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
)

func rowDetails(*app) string {
	return "COLUMNS is a list of names with commas between them. A name that holds a comma goes in\n" +
		`double quotes ("net, EUR") or has a backslash before the comma.`
}

// rowFlags are shared by the commands that match rows.
type rowFlags struct {
	columnFlags
	PairDuplicates bool `group:"Rows and columns:" help:"Pair off the rows that share a key, identical ones first."`
	Verify         bool `group:"Rows and columns:" help:"Compare equal rows byte for byte instead of trusting their hashes."`

	ruleFlags
	StrictNulls bool     `group:"Rules:" help:"Tell a null from an empty string, where both sources have nulls."`
	Rule        []string `group:"Rules:" placeholder:"COLUMNS:RULE[=VALUE]" sep:"none" help:"Set a rule for some columns, even keys, as in amount:tolerance=0.01."`

	inputFlags

	ExitCode  bool     `group:"Outputs:" help:"End with status 3 if the sides differ."`
	Show      []string `group:"Outputs:" placeholder:"COLUMNS" sep:"none" help:"Put these columns beside each key."`
	RowLayout string   `group:"Outputs:" placeholder:"json|columns" enum:"json,columns" default:"json" help:"Write one-sided rows as keys and JSON (the default) or in their own columns."`
	deliveryFlags
}

func newRowFlags() rowFlags { return rowFlags{ruleFlags: newRuleFlags()} }

func (f *rowFlags) apply(j *job.Job) error {
	show, err := parseNames("show", f.Show...)
	j.ExitCode = f.ExitCode
	j.Rows = &job.Rows{
		Verify: f.Verify, StrictNulls: f.StrictNulls, PairDuplicates: f.PairDuplicates, Show: show,
		Layout: job.Layout{SourceColumns: f.RowLayout == "columns"},
	}
	if err := cmp.Or(err, f.columnFlags.apply(j), f.applyRules(j.Rows), f.inputFlags.apply(j)); err != nil {
		return err
	}
	// The tables of a collection may declare their own keys.
	if len(j.Rows.Key) == 0 && j.Tables == nil {
		if f.PairDuplicates {
			return errors.New("--pair-duplicates needs --key")
		}
		for side, src := range j.Sources {
			if src.Shape.SumDuplicates != nil {
				return fmt.Errorf("--sum-duplicates needs --key, to know which rows of the %s side to combine", j.SideName(side))
			}
		}
	}
	return f.deliveryFlags.apply(j)
}

// diffFlags belong to the commands that report a row diff.
type diffFlags struct {
	rowFlags

	SampleSize int64  `group:"Rows and columns:" placeholder:"N" help:"Compare exactly N of the left side's keys."`
	SampleSeed *int64 `group:"Rows and columns:" placeholder:"N" help:"Pick the sample by this seed (default: 12345)."`

	DifferencesLayout string `group:"Outputs:" placeholder:"cell|key" enum:"cell,key" default:"cell" help:"Give differences.csv a row for each cell (the default) or for each key."`
	NoFullRows        bool   `group:"Outputs:" help:"Leave the rows as JSON out of the result files."`
	NormalizedValues  bool   `group:"Outputs:" help:"Add the forms that were compared to differences.csv."`
}

func (f *diffFlags) apply(j *job.Job) error {
	if err := f.rowFlags.apply(j); err != nil {
		return err
	}
	if f.SampleSize < 0 {
		return errors.New("--sample-size cannot be negative")
	}
	j.Rows.SampleSize, j.Rows.SampleSeed = f.SampleSize, *cmp.Or(f.SampleSeed, new(int64(job.DefaultSampleSeed)))
	layout := &j.Rows.Layout
	layout.RowPerKey, layout.OmitRows, layout.Normalized = f.DifferencesLayout == "key", f.NoFullRows, f.NormalizedValues
	return nil
}
