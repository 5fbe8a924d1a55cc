package collection

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A side is one collection: a format's catalog, or a folder in which each table is a source.
type side struct {
	given  job.Source
	input  sdk.Input
	format sdk.Format // zero for a folder, whose tables each have their own
	tables []string

	locations map[string]string // of a folder's tables
	catalog   sdk.Catalog
	file      *location.Opened
}

func (p *Plan) openSide(ctx context.Context, at int) (*side, error) {
	src := p.job.Sources[at]
	p.registry.Conceal(src.Location)
	s := &side{given: src, input: sdk.Input{Side: p.job.SideName(at), Location: p.registry.Redact(src.Location)}}
	isFolder, err := s.listFolder(ctx, p)
	if !isFolder && err == nil {
		err = s.openCatalog(ctx, p)
	}
	return s, s.wrap(err)
}

func (s *side) wrap(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s %s: %w", s.input.Side, s.input.Location, err)
}

func (s *side) listFolder(ctx context.Context, p *Plan) (isFolder bool, err error) {
	tables, isFolder, err := dataset.Tables(ctx, s.given.Location, p.registry)
	s.locations, s.input.Format = map[string]string{}, "folder"
	for _, t := range tables {
		s.tables, s.locations[t.Name] = append(s.tables, t.Name), t.Location
	}
	return isFolder, err
}

func (s *side) openCatalog(ctx context.Context, p *Plan) (err error) {
	if s.format, err = plan.FormatOf(ctx, p.registry, s.given); err != nil {
		return err
	}
	how := location.Options{TempDir: p.space.Dir, Digest: p.job.Evidence}
	if s.format.Access != sdk.Locator {
		if how.Store, err = p.registry.StoreFor(ctx, s.given.Location); err != nil {
			return err
		}
	}
	src := &sdk.Source{Location: s.given.Location, Header: true}
	if src.Options, err = p.registry.FormatOptions(s.format, s.given.Options, s.given.SharedOptions); err != nil {
		return err
	}
	if s.file, src, err = location.OpenSource(ctx, s.format, src, how); err != nil {
		return err
	}
	if s.format.OpenCatalog == nil {
		return fmt.Errorf("a %s source is one table, which diff compares; tables takes a database, a workbook or a folder", s.format.Name)
	}
	catalog, err := s.format.OpenCatalog(ctx, src)
	if err == nil {
		s.catalog, s.tables, s.input.Format = catalog, catalog.Tables(), s.format.Name
	}
	return err
}

// source returns a table as a job names it. One that the side lacks is never opened.
func (s *side) source(name string) job.Source {
	src := s.given
	switch {
	case name == "":
		return job.Source{Location: "-", Format: "delimited"}
	case s.catalog != nil:
		src.Format = s.format.Name
	default:
		src.Location = s.locations[name]
	}
	return src
}

// redirect has a table's source read through the catalog, so that all share one snapshot.
func (s *side) redirect(spec *table.Spec, name string) {
	if s.catalog == nil {
		return
	}
	spec.Shown, spec.Store, spec.Digest = fmt.Sprintf("%s, table %q", spec.Shown, name), nil, false
	spec.Format.Access = sdk.Locator
	spec.Format.Open = func(ctx context.Context, src *sdk.Source) (sdk.Reader, error) { return s.catalog.Open(ctx, name, src) }
}

// describe comes after the tables were read, and fails if their file changed meanwhile.
func (s *side) describe(ctx context.Context) (_ sdk.Input, err error) {
	if s.file != nil && s.file.Bytes != nil {
		if s.input.Bytes = s.file.Bytes.StoredSize(); !s.format.Snapshot {
			err = s.file.Bytes.Unchanged()
		}
		if err == nil {
			s.input.SHA256, err = s.file.Bytes.SHA256(ctx)
		}
	}
	return s.input, s.wrap(err)
}

func (s *side) close() (err error) {
	if s.catalog != nil {
		err = s.catalog.Close()
	}
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
	}
	return s.wrap(err)
}

// Files lists the local files of folders and lookups, which no output may replace.
func (p *Plan) Files(ctx context.Context) (paths []string) {
	shapes := []job.Shape{p.job.Sources[job.Left].Shape, p.job.Sources[job.Right].Shape}
	for _, own := range p.job.Tables.Own {
		shapes = append(shapes, own.Shapes[:]...)
	}
	for _, steps := range shapes {
		if program, err := shape.Parse(steps); err == nil {
			paths = append(paths, program.Lookups()...)
		}
	}
	for _, s := range p.sides {
		for _, where := range s.locations {
			if store, err := p.registry.StoreFor(ctx, where); store != nil || err != nil {
				break
			}
			paths = append(paths, where)
			if files, _ := dataset.Find(ctx, where, s.given.Format, p.registry); files != nil { // an error is that table's, later
				paths = append(paths, files.Paths()...)
			}
		}
	}
	return paths
}
