package collection

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A Listed table is one whose rows were not read.
type Listed struct {
	// Names is empty for a side that lacks the table.
	Names job.Pair
	// Key has the left names of the key by which a run would match the pair, if it has one.
	Key []string
	Err error
}

// List returns each side's format, which is zero for a folder, and the chosen tables.
func (p *Plan) List(ctx context.Context) (formats [2]sdk.Format, tables []Listed, err error) {
	for _, pair := range p.pairs {
		listed := Listed{Names: pair.names}
		if pair.names[job.Left] != "" && pair.names[job.Right] != "" {
			listed.Key, listed.Err = p.keyOf(ctx, pair)
		}
		if tables = append(tables, listed); ctx.Err() != nil {
			break
		}
	}
	return [2]sdk.Format{p.sides[job.Left].format, p.sides[job.Right].format}, tables, ctx.Err()
}

func (p *Plan) keyOf(ctx context.Context, tables pair) (key []string, err error) {
	one, err := p.planPair(ctx, tables, p.space)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, one.Close()) }()
	if err := one.OpenBoth(ctx); err != nil {
		return nil, err
	}
	for _, names := range p.fitRows(tables, one.Inputs).Key {
		key = append(key, names[job.Left])
	}
	return key, nil
}
