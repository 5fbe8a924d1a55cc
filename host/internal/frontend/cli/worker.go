package cli

import (
	"context"
	"os"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/frontend/advice"
)

// workerCommand is how Spark's tasks call the very binary that submitted them. It is no interface
// for other programs.
func workerCommand() command {
	return command{
		name: "worker", summary: "Run one stage of a Spark job", usage: []string{"STAGE TASK"},
		hidden: true, grammar: func() grammar { return &workerGrammar{} },
	}
}

type workerGrammar struct {
	Stage string `arg:""`
	Task  int    `arg:""`
}

func (g *workerGrammar) run(ctx context.Context, a *app) error {
	return exec.Stage(ctx, g.Stage, g.Task, os.Stdin, exec.Env{Registry: a.registry, Stdout: a.stdout, AdviseCompare: advice.ForCompare})
}
