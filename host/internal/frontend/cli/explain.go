package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
)

func explainCommand() command {
	return command{
		name:    job.Explain,
		summary: "Account for the change in a total, exactly, by the rows behind it",
		usage:   []string{"[flags] LEFT RIGHT --key COLUMNS --sum COLUMNS [--by COLUMNS]"},
		details: rowDetails,
		examples: []string{
			"tieout explain before.csv after.csv --key id --sum amount --by region",
			"tieout explain ledger.csv bank.csv --key ref --sum net --right-sum amount --top 20 --json",
		},
		grammar: func() grammar { return &explainGrammar{rowFlags: newRowFlags()} },
	}
}

type explainGrammar struct {
	Left  string `arg:"" help:"The earlier file, folder, pattern or URL, or - for stdin."`
	Right string `arg:"" help:"The later file, folder, pattern or URL, or - for stdin."`

	Sum      []string `group:"Bridges:" required:"" placeholder:"COLUMNS" sep:"none" help:"Explain the totals of these columns."`
	RightSum []string `group:"Bridges:" placeholder:"COLUMNS" sep:"none" help:"Those columns' names on the right, if they differ."`
	By       []string `group:"Bridges:" placeholder:"COLUMNS" sep:"none" help:"Explain each group of these columns by itself."`
	RightBy  []string `group:"Bridges:" placeholder:"COLUMNS" sep:"none" help:"Those columns' names on the right, if they differ."`
	Top      string   `group:"Bridges:" placeholder:"N|all" default:"5" help:"List the N rows that contributed most to each bridge (default: 5)."`

	rowFlags
}

func (g *explainGrammar) run(ctx context.Context, a *app) error {
	j := newJob(job.Explain, g.Left, g.Right)
	if err := applyFlags(j, g); err != nil {
		return err
	}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}

func (g *explainGrammar) apply(j *job.Job) error {
	sum, sumErr := parsePairs("sum", g.Sum, g.RightSum)
	by, byErr := parsePairs("by", g.By, g.RightBy)
	top, topErr := job.ParseTop(g.Top)
	if topErr != nil {
		topErr = fmt.Errorf("--top %w", topErr)
	}
	if err := cmp.Or(g.rowFlags.apply(j), sumErr, byErr, topErr); err != nil {
		return err
	}
	j.Rows.MatchOnly, j.Bridges = true, []job.Bridge{{Sum: sum, By: by, Top: top}}
	return nil
}
