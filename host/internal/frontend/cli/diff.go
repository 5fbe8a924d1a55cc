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
		grammar: func() grammar { return &diffGrammar{diffFlags: diffFlags{rowFlags: newRowFlags()}} },
	}
}

type diffGrammar struct {
	Left  string `arg:"" optional:"" help:"The earlier file, folder, pattern or URL, or - for stdin."`
	Right string `arg:"" optional:"" help:"The later file, folder, pattern or URL, or - for stdin."`

	diffFlags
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
	g.SampleSize = cmp.Or(g.SampleSize, g.Size)
	j := newJob(job.Diff, g.Left, g.Right)
	if err := applyFlags(j, &g.diffFlags); err != nil {
		return err
	}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}
