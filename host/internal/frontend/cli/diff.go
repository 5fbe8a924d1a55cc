package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

func diffCommand() command {
	return command{
		name:    job.Diff,
		summary: "Match rows by key, and report those added, removed or changed",
		usage:   []string{"[flags] LEFT RIGHT [--key COLUMNS]", "--config FILE [flags]"},
		details: rowDetails,
		examples: []string{
			"tieout diff before.csv after.csv --key id",
			"tieout diff old.csv.gz - --key id --trim --rule amount:tolerance=0.01 --exit-code",
			"tieout diff --config config.yaml",
		},
		abbreviated: strings.Fields(`help config left-file right-file chunk-size sample-size size
			sample-seed workers output-dir output-prefix`),
		grammar: func() grammar { return &diffGrammar{rowFlags: newRowFlags()} },
	}
}

type diffGrammar struct {
	Left  string `arg:"" optional:"" help:"The earlier file or URL, or - for stdin."`
	Right string `arg:"" optional:"" help:"The later file or URL, or - for stdin."`

	rowFlags

	SampleSize int64  `group:"Rows and columns:" placeholder:"N" help:"Compare exactly N of the left side's keys."`
	SampleSeed *int64 `group:"Rows and columns:" placeholder:"N" help:"Pick the sample by this seed (default: 12345)."`
	Size       int64  `hidden:""` // csv-stream-diff's other name for --sample-size

	DifferencesLayout string `group:"Outputs:" placeholder:"cell|key" enum:"cell,key" default:"cell" help:"Give differences.csv a row for each cell (the default) or for each key."`
	NoFullRows        bool   `group:"Outputs:" help:"Leave the rows as JSON out of the result files."`
	NormalizedValues  bool   `group:"Outputs:" help:"Add the forms that were compared to differences.csv."`

	configFlags
}

func (g *diffGrammar) run(ctx context.Context, a *app) error {
	if g.Config != nil {
		return g.runConfig(ctx, a)
	}
	if flag := g.firstGiven("left-file", "right-file", "chunk-size"); flag != "" {
		return usagef("--%s needs --config", flag)
	}
	if g.Left == "" || g.Right == "" {
		return usagef("diff needs two inputs, LEFT and RIGHT, or --config")
	}
	j, err := g.job(job.Diff, g.Left, g.Right)
	if err != nil {
		return err
	}
	j.Rows.SampleSize, j.Rows.SampleSeed = cmp.Or(g.SampleSize, g.Size), job.DefaultSampleSeed
	if j.Rows.SampleSize < 0 {
		return usagef("--sample-size cannot be negative")
	}
	if g.SampleSeed != nil {
		j.Rows.SampleSeed = *g.SampleSeed
	}
	j.Rows.Layout = job.Layout{RowPerKey: g.DifferencesLayout == "key", OmitRows: g.NoFullRows, Normalized: g.NormalizedValues}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}
