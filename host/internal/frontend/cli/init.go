package cli

import (
	"context"
	"fmt"
	"os"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/frontend/propose"
	"github.com/tieout/tieout/host/internal/job"
)

func initCommand() command {
	return command{
		name:    "init",
		summary: "Look at two sources and print a profile for tieout run",
		usage:   []string{"[flags] LEFT RIGHT"},
		details: func(*app) string {
			return "The profile proposes a key, pairs renamed columns, reads each side's notations and sums\n" +
				"the amounts. Its paths are absolute, so it runs wherever it is saved."
		},
		examples: []string{
			"tieout init before.csv after.csv > profile.toml",
			"tieout init --gate baseline.csv build/orders.csv > gate.toml",
			"tieout init --tables old.db postgres://app@new/shop",
			"tieout init ledger.xlsx ledger.db --right-option table=entries",
		},
		grammar: func() grammar { return &initGrammar{} },
	}
}

type initGrammar struct {
	Left  string `arg:"" help:"The earlier file, folder, pattern or URL, or - for stdin."`
	Right string `arg:"" help:"The later file, folder, pattern or URL, or - for stdin."`

	Gate   bool `group:"Profile:" help:"Turn on checks that any lost, added, changed or repeated row fails."`
	Match  bool `group:"Profile:" xor:"kind" help:"Propose a match of two sides that share no key, such as a ledger and a bank statement."`
	Tables bool `group:"Profile:" xor:"kind" help:"Propose a comparison of every table of two databases, workbooks or folders."`

	inputFlags
}

func (g *initGrammar) run(ctx context.Context, a *app) error {
	j := newJob(job.Run, g.Left, g.Right)
	if err := applyFlags(j, &g.inputFlags); err != nil {
		return err
	}
	request := propose.Request{Gate: g.Gate, Redact: a.registry.Redact}
	write, err := g.study(ctx, a, j, &request.Samples)
	if err != nil {
		return err
	}
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	for side, sample := range request.Samples {
		for _, warning := range sample.Warnings {
			a.warn(warning)
		}
		src := &j.Sources[side]
		profile.Anchor(src, sample.Format, folder)
		if !utf8.ValidString(src.Location) {
			return fmt.Errorf("%s: a profile cannot hold a path that is not UTF-8; rename %s", j.SideName(side), src.Location)
		}
	}
	request.Sources = j.Sources
	for _, suspicion := range request.Suspicions() {
		a.warnOf(suspicion)
	}
	_, err = a.stdout.WriteString(write(request))
	return err
}

// study looks at the sources, and returns what writes their kind of profile.
func (g *initGrammar) study(ctx context.Context, a *app, j *job.Job, samples *[2]exec.Sample) (write func(propose.Request) string, err error) {
	env := exec.Env{Registry: a.registry}
	if g.Tables {
		j.Tables, j.Rows = &job.Tables{}, &job.Rows{}
		j.Rows.UseTableDefaults()
		formats, tables, err := exec.ListTables(ctx, j, env)
		samples[job.Left].Format, samples[job.Right].Format = formats[job.Left], formats[job.Right]
		return func(r propose.Request) string { return propose.TablesProfile(r, tables) }, err
	}
	if *samples, err = exec.Samples(ctx, j, env, propose.SampleBytes); g.Match {
		return propose.MatchProfile, err
	}
	return propose.Profile, err
}
