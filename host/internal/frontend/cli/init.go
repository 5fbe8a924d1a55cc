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
			"tieout init ledger.xlsx ledger.db --right-option table=entries",
		},
		grammar: func() grammar { return &initGrammar{} },
	}
}

type initGrammar struct {
	Left  string `arg:"" help:"The earlier file, folder, pattern or URL, or - for stdin."`
	Right string `arg:"" help:"The later file, folder, pattern or URL, or - for stdin."`

	Gate  bool `group:"Profile:" help:"Turn on checks that any lost, added, changed or repeated row fails."`
	Match bool `group:"Profile:" xor:"kind" help:"Propose a match of two sides that share no key, such as a ledger and a bank statement."`

	inputFlags
}

func (g *initGrammar) run(ctx context.Context, a *app) error {
	j := &job.Job{Command: job.Run, Sources: [2]job.Source{{Location: g.Left}, {Location: g.Right}}}
	if err := applyFlags(j, &g.inputFlags); err != nil {
		return err
	}
	samples, err := exec.Samples(ctx, j, exec.Env{Registry: a.registry}, propose.SampleBytes)
	if err != nil {
		return err
	}
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	for side, sample := range samples {
		for _, warning := range sample.Warnings {
			a.warn(warning)
		}
		for _, suspicion := range sample.Suspicions {
			a.warnOf(suspicion)
		}
		src := &j.Sources[side]
		profile.Anchor(src, sample.Format, folder)
		if !utf8.ValidString(src.Location) {
			return fmt.Errorf("%s: a profile cannot hold a path that is not UTF-8; rename %s", j.SideName(side), src.Location)
		}
	}
	write := propose.Profile
	if g.Match {
		write = propose.MatchProfile
	}
	_, err = a.stdout.WriteString(write(propose.Request{Sources: j.Sources, Samples: samples, Gate: g.Gate, Redact: a.registry.Redact}))
	return err
}
