package exec

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A Sample is the start of one source.
type Sample struct {
	Format sdk.Format
	Names  []string
	// Columns has the cells under each name.
	Columns  [][]string
	Rows     int
	Complete bool // the source has no more rows
	Warnings []string
	// Schema has a Field for each of Names.
	Schema     *sdk.Schema
	Suspicions []sdk.Suspicion
}

// Samples opens a job's sources as a run would, and reads about maxBytes of memory's worth of each.
func Samples(ctx context.Context, j *job.Job, env Env, maxBytes int) (samples [2]Sample, err error) {
	space := spill.NewSpace(0, 1, "", false)
	defer func() { err = errors.Join(err, space.Close()) }()
	p, err := plan.New(ctx, j, env.Registry, space)
	if err != nil {
		return samples, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	if err := p.OpenBoth(ctx); err != nil {
		return samples, err
	}
	for side := range samples {
		if samples[side], err = sample(ctx, p.Inputs[side], maxBytes); err != nil {
			return samples, err
		}
	}
	return samples, nil
}

var errEnough = errors.New("the sample is full")

func sample(ctx context.Context, in *table.Input, maxBytes int) (Sample, error) {
	s := &sampler{Sample{Format: in.Format, Names: in.Columns, Schema: in.Schema(), Columns: make([][]string, len(in.Columns))}, maxBytes}
	if len(in.Columns) == 0 {
		return s.Sample, in.Wrap(errors.New("it has no column names"))
	}
	every := make([]int, len(in.Columns))
	for i := range every {
		every[i] = i
	}
	in.Subscribe(s, every...)
	err := table.Scan(ctx, 1, in)[0]
	if s.Complete, s.Warnings = err == nil, in.Warnings(); errors.Is(err, errEnough) {
		err = nil
	}
	s.Suspicions = in.Suspicions()
	return s.Sample, err
}

// A sampler takes chunks from a single worker, and so in order.
type sampler struct {
	Sample
	room int
}

func (s *sampler) Consume(c *table.Chunk) error {
	const stringBytes = 16
	for row := range c.Rows {
		if s.room <= 0 {
			return errEnough
		}
		for column := range s.Columns {
			cell := c.Cell(row, column)
			s.Columns[column] = append(s.Columns[column], string(cell))
			s.room -= len(cell) + stringBytes
		}
		s.Rows++
	}
	return nil
}
