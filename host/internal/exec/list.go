package exec

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/exec/collection"
	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A ListedTable is one table of a job's collections.
type ListedTable = collection.Listed

// ListTables pairs the tables of a job's collections and finds their keys, without reading a row.
func ListTables(ctx context.Context, j *job.Job, env Env) (formats [2]sdk.Format, tables []ListedTable, err error) {
	space := plan.NewSpace(j.Resources)
	defer func() { err = errors.Join(err, space.Close()) }()
	p, err := collection.New(ctx, j, env.Registry, space)
	if err != nil {
		return formats, nil, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	return p.List(ctx)
}
