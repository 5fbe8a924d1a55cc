package output

import (
	"context"
	"io"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// ReportFailure replaces each JUnit file of a failed job with one that holds the error, since a CI
// server would take the last run's for this one's. A file that cannot or may not be written stays.
func ReportFailure(ctx context.Context, j *job.Job, reg *registry.Registry, message string) {
	for _, output := range j.Outputs {
		if output.Format != "junit" || output.Path == "" {
			continue
		}
		if d, err := destinationOf(output.Path); err != nil || d.stream || output.Path == "-" {
			continue
		}
		alone := *j
		alone.Outputs = []job.Output{output}
		if p, err := Prepare(ctx, &alone, reg, io.Discard); err == nil {
			_ = p.Deliver(ctx, &sdk.Output{Command: j.Command, Title: j.Title, Error: message}) // the first error is the one to tell
		}
	}
}
