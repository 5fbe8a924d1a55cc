package plan

import (
	"context"
	"maps"

	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/result"
)

// Result collects what the inputs and the parts found, once both sides are complete, and reaches
// the verdict.
func (p *Plan) Result(ctx context.Context) (*result.Run, error) {
	run := &result.Run{Job: p.Job}
	if err := p.reportInputs(ctx, run); err != nil {
		return nil, err
	}
	for _, part := range p.Parts {
		if err := part.Report(ctx, run); err != nil {
			return nil, err
		}
	}
	for side, in := range p.Inputs {
		run.Suspicions, run.Options[side] = append(run.Suspicions, in.Suspicions()...), publicOptions(&p.Sources[side])
	}
	return run, run.Conclude(ctx)
}

func publicOptions(spec *table.Spec) map[string]string {
	options := map[string]string{}
	maps.Copy(options, spec.Options)
	for _, option := range spec.Format.Options {
		if option.Secret {
			delete(options, option.Name)
		}
	}
	return options
}

// Files lists the local files of folders and patterns, which no output may replace.
func (p *Plan) Files() (paths []string) {
	for _, spec := range p.Sources {
		if files, ok := spec.Files.(*dataset.Dataset); ok {
			paths = append(paths, files.Paths()...)
		}
	}
	return paths
}
