package output

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A Plan is a job's outputs, resolved and checked. It holds nothing that needs releasing.
type Plan struct {
	job      *job.Job
	registry *registry.Registry
	stdout   io.Writer
	workers  int

	reports []document
	folders []folder
	sinks   []sink
}

type sink struct {
	sdk.Sink
	options map[string]string
}

// paths returns the files and folders that the sink was told to write.
func (s sink) paths() (paths []string) {
	for _, option := range s.Options {
		if path := s.options[option.Name]; option.Path && path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Prepare checks a job's outputs before any data is read. It leaves nothing on disk.
func Prepare(ctx context.Context, j *job.Job, reg *registry.Registry, stdout io.Writer) (*Plan, error) {
	p := &Plan{job: j, registry: reg, stdout: stdout, workers: j.Resources.Workers}
	if p.workers <= 0 {
		p.workers = runtime.GOMAXPROCS(0)
	}
	for _, output := range j.Outputs {
		if err := p.add(ctx, output); err != nil {
			return nil, err
		}
	}
	documents, err := p.documents(expectedTables(j), nil)
	if err != nil {
		return nil, err
	}
	return p, p.checkWritable(ctx, documents)
}

func (p *Plan) add(ctx context.Context, output job.Output) error {
	switch {
	case output.Sink != "":
		found, err := p.registry.Sink(ctx, output.Sink)
		if err != nil {
			return err
		}
		options, err := p.registry.Options("sink "+found.Name, found.Options, output.Options)
		p.sinks = append(p.sinks, sink{found, options})
		return err
	case output.Directory != "":
		p.folders = append(p.folders, folder{output})
		return nil
	}
	report, err := p.rendered(output)
	report.kind = reportDocument
	p.reports = append(p.reports, report)
	return err
}

// rendered returns the document that an output's renderer writes.
func (p *Plan) rendered(output job.Output) (document, error) {
	renderer, err := p.registry.Renderer(cmp.Or(output.Format, "table"))
	if err != nil {
		return document{}, err
	}
	given := map[string]string{}
	for _, option := range renderer.Options {
		switch {
		case option.Name == "workers":
			given[option.Name] = strconv.Itoa(p.workers)
		case option.Name == "escape-formulas" && output.EscapeFormulas:
			given[option.Name] = "true"
		}
	}
	maps.Copy(given, output.Options)
	options, err := p.registry.Options("output format "+renderer.Name, renderer.Options, given)
	return document{path: output.Path, render: func(ctx context.Context, w io.Writer, out *sdk.Output) error {
		out.Options = options
		return renderer.Render(ctx, w, out)
	}}, err
}

// documents lists what a run with the given tables writes, in commit order, and refuses any
// destination that would overwrite an input or another output.
func (p *Plan) documents(tables []string, collection *sdk.Collection) ([]*document, error) {
	all := slices.Clone(p.reports)
	for _, f := range p.folders {
		files, err := f.documents(p, topLevel(tables, collection))
		if all = append(all, files...); err == nil && collection != nil {
			files, err = f.tableFolders(p, collection)
			all = append(all, files...)
		}
		if err != nil {
			return nil, err
		}
	}
	taken := protectedFiles(p.job)
	documents := make([]*document, len(all))
	for i := range all {
		documents[i] = &all[i]
		if err := documents[i].locate(&taken); err != nil {
			return nil, cannotWrite(all[i].path, err)
		}
	}
	for _, s := range p.sinks {
		for _, path := range s.paths() {
			_, err := taken.claim(path)
			if err = cmp.Or(err, protectedFiles(p.job).checkFolder(path, tables)); err != nil {
				return nil, fmt.Errorf("sink %s: %w", s.Name, cannotWrite(path, err))
			}
		}
	}
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(a.kind, b.kind) })
	return documents, nil
}

// expectedTables names the tables that a job will have, so that a clash is found early.
func expectedTables(j *job.Job) []string {
	var tables []string
	switch {
	case j.Tables != nil:
		tables = []string{tablesName}
	case j.Match != nil:
		tables = []string{"matches", "open_left", "open_right", "suggestions"}
	case j.Rows != nil && !j.Rows.MatchOnly:
		tables = rowTables()
	}
	for _, summary := range j.Summaries {
		tables = append(tables, cmp.Or(summary.Name, "summary"))
	}
	for place, bridge := range j.Bridges {
		tables = append(tables, bridge.TableName("bridges", place), bridge.TableName("contributions", place))
	}
	if len(j.Checks) > 0 || j.ExitCode && j.Command == job.Run {
		tables = append(tables, checksName)
	}
	return tables
}
