package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/frontend/advice"
	"github.com/tieout/tieout/host/internal/job"
)

// execute runs a job and prints its warnings and suspicions.
func (a *app) execute(ctx context.Context, j *job.Job) error {
	j.CommandLine = a.commandLine(j)
	env := exec.Env{Registry: a.registry, Stdout: a.stdout, Version: version(), Wording: a.wording, AdviseCompare: advice.ForCompare}
	stopProgress := a.watch(j, &env)
	result, err := exec.Execute(ctx, j, env)
	stopProgress()
	for _, warning := range append(a.registry.Warnings(), result.Warnings...) {
		a.warn(warning)
	}
	for _, suspicion := range result.Suspicions {
		a.warnOf(suspicion)
	}
	switch {
	case err != nil || !result.Untied:
		return err
	case len(result.Failed) == 0:
		return fmt.Errorf("%w: the sides differ", errUntied)
	case len(result.Failed) == 1:
		return fmt.Errorf("%w: check %q failed", errUntied, result.Failed[0])
	}
	return fmt.Errorf("%w: check %q and %d more failed", errUntied, result.Failed[0], len(result.Failed)-1)
}

// commandLine returns the words of the command for a report's evidence. Spark's settings lose
// their values, since nothing declares which are secret; the registry redacts the rest.
func (a *app) commandLine(j *job.Job) []string {
	words := append([]string{"tieout"}, a.args...)
	for i := 0; j.Spark != nil && i < len(words); i++ {
		for _, setting := range j.Spark.Conf {
			if name, _, _ := strings.Cut(setting, "="); strings.TrimPrefix(words[i], "--spark-conf=") == setting {
				words[i] = strings.TrimSuffix(words[i], setting) + name + "=***"
			}
		}
	}
	return words
}
