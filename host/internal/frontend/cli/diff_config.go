package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/compat/streamdiff"
)

// configFlags run a csv-stream-diff config.
type configFlags struct {
	Config    *string `group:"csv-stream-diff:" short:"c" placeholder:"FILE" help:"Run this YAML config. The flags for encodings, samples, outputs and resources override it."`
	LeftFile  string  `group:"csv-stream-diff:" placeholder:"PATH" help:"Override files.left."`
	RightFile string  `group:"csv-stream-diff:" placeholder:"PATH" help:"Override files.right."`
	ChunkSize int64   `group:"csv-stream-diff:" placeholder:"N" help:"Override performance.chunk_size, which has no effect."`
	Size      int64   `hidden:""` // its other name for --sample-size

	given []givenFlag
}

type givenFlag struct{ flag, value string }

func (f *configFlags) observe(flag, value string) error {
	f.given = append(f.given, givenFlag{flag, value})
	return nil
}

// firstGiven returns the first flag on the command line that is one of these.
func (f *configFlags) firstGiven(flags ...string) string {
	for _, given := range f.given {
		if slices.Contains(flags, given.flag) {
			return given.flag
		}
	}
	return ""
}

func (g *diffGrammar) runConfig(ctx context.Context, a *app) error {
	if g.Left != "" {
		return usagef("with --config, name the inputs in the config or with --left-file and --right-file")
	}
	overrides, err := g.overrides()
	if err != nil {
		return err
	}
	c, err := streamdiff.Load(*g.Config, overrides...)
	for _, warning := range c.Warnings {
		a.warn(warning)
	}
	if err != nil {
		return err
	}
	if c.Note != "" {
		a.note(c.Note)
	}
	g.Workers = nil // the config has taken it, and allows 0
	c.Job.ExitCode, c.Job.Rows.Verify = g.ExitCode, g.Verify
	if err := applyFlags(c.Job, &g.sourceFlags, &g.outputFlags, &g.resourceFlags, &g.memoryFlags); err != nil {
		return err
	}
	a.wording = streamdiff.Wording
	a.showProgress(c.ShowProgress && !g.NoProgress)
	return a.execute(ctx, c.Job)
}

// overrides turns flags into settings of the config, so that the summary's effective_config shows
// them. A flag that would change the comparison behind the config's back is an error.
func (g *diffGrammar) overrides() (overrides []streamdiff.Override, err error) {
	keys := map[string]string{
		"left-file": "files.left", "right-file": "files.right",
		"sample-size": "sampling.size", "size": "sampling.size", "sample-seed": "sampling.seed",
		"chunk-size": "performance.chunk_size", "workers": "performance.workers", "temp-dir": "performance.temp_directory",
		"output-dir": "output.directory", "output-prefix": "output.prefix", "differences-layout": "output.differences_layout",
		"encoding": "csv.left.encoding csv.right.encoding", "left-encoding": "csv.left.encoding", "right-encoding": "csv.right.encoding",
	}
	for _, given := range g.given {
		if given.value != "" { // csv-stream-diff ignores an empty one
			for key := range strings.FieldsSeq(keys[given.flag]) {
				overrides = append(overrides, streamdiff.Override{Key: key, Value: given.value})
			}
		}
		if !streamdiff.TakesFlag(given.flag) {
			return nil, usagef("--%s cannot be combined with --config, which states its own columns, rules and dialect", given.flag)
		}
	}
	return overrides, nil
}
