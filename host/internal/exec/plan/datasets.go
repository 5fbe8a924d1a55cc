package plan

import (
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A foundSource is where a source lies, and the format that reads it.
type foundSource struct {
	format sdk.Format
	store  *sdk.Store       // nil on disk
	files  *dataset.Dataset // nil unless the source is a folder or a pattern
}

// findSource resolves a source without reading any data. Unless many is set, it is taken as one file.
func findSource(ctx context.Context, reg *registry.Registry, src job.Source, many bool) (found foundSource, err error) {
	claimed := src.Format != ""
	if claimed {
		if found.format, err = reg.Format(ctx, src.Format); err != nil || found.format.Access == sdk.Locator {
			return found, err
		}
	}
	if found.store, err = reg.StoreFor(ctx, src.Location); err != nil {
		return found, err
	}
	if src.Listing != nil {
		found.files, err = dataset.Decode(ctx, src.Listing, src.Format, reg)
	} else if many {
		found.files, err = dataset.Find(ctx, src.Location, src.Format, reg)
	}
	switch {
	case err != nil:
		return found, fmt.Errorf("%s: %w", reg.Redact(src.Location), err)
	case found.files != nil:
		found.format = found.files.Format
	case !claimed:
		if found.format, claimed, err = reg.FormatFor(ctx, src.Location); !claimed && err == nil {
			found.format, err = reg.Format(ctx, "delimited")
		}
	}
	return found, err
}

// opener returns the Open of a Spec for a folder or a pattern. Each file has its own header and footer.
func (p *Plan) opener(files *dataset.Dataset, shape job.Shape, digest bool) func(context.Context, table.Spec) (*location.Opened, error) {
	files.CopyInto(p.Space.Dir)
	return func(ctx context.Context, spec table.Spec) (*location.Opened, error) {
		return files.Open(ctx, dataset.Settings{
			Header: spec.Header, Expect: spec.Expect, Options: spec.Options, MaxRecord: spec.MaxRecord,
			Names: shape.Names, SkipFooter: shape.SkipFooter,
		}, digest)
	}
}
