package cli

import (
	"context"
	"slices"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
)

func runCommand() command {
	return command{
		name:    job.Run,
		summary: "Run a whole reconciliation, with its checks, from a TOML profile",
		usage:   []string{"[flags] PROFILE"},
		details: func(*app) string {
			return "The status is 0 if every check passes and 3 if one fails. The profile's outputs are\n" +
				"written either way. Flags override the profile, and their paths start from the working\n" +
				`directory. "tieout init" proposes a profile.`
		},
		examples: []string{
			"tieout run profile.toml",
			"tieout run profile.toml --right build/new.parquet --output-format junit",
		},
		grammar: func() grammar { return &runGrammar{} },
	}
}

type runGrammar struct {
	Profile string `arg:"" help:"The profile, or - for stdin."`

	Left  string `group:"Sources:" placeholder:"PATH" help:"Read this instead of the profile's left source."`
	Right string `group:"Sources:" placeholder:"PATH" help:"Read this instead of the profile's right source."`
	dialectFlags
	sourceFlags
	periodFlags

	deliveryFlags
}

func (g *runGrammar) run(ctx context.Context, a *app) error {
	overrides := &job.Job{Sources: [2]job.Source{{Location: g.Left}, {Location: g.Right}}}
	if err := applyFlags(overrides, &g.dialectFlags, &g.sourceFlags); err != nil {
		return err
	}
	j, err := profile.Load(ctx, profile.Request{Path: g.Profile, Sources: overrides.Sources}, a.registry)
	if err != nil {
		return err
	}
	a.wording, j.Outputs = profile.Wording(j), reportFirst(j.Outputs)
	if err := applyFlags(j, &g.periodFlags, &g.deliveryFlags); err != nil {
		return err
	}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}

// reportFirst starts the outputs with the one for stdout, which is a table unless they have one.
func reportFirst(outputs []job.Output) []job.Output {
	report := job.Output{Format: "table"}
	if at := slices.IndexFunc(outputs, func(o job.Output) bool { return o.Format != "" && o.Path == "" }); at >= 0 {
		report, outputs = outputs[at], slices.Concat(outputs[:at], outputs[at+1:])
	}
	return slices.Insert(outputs, 0, report)
}
