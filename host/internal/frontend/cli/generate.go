package cli

import (
	"context"
	"encoding/json"

	"github.com/tieout/tieout/host/internal/frontend/generate"
)

func generateCommand() command {
	return command{
		name:        "generate",
		summary:     "Write a pair of CSV files with known differences, and a config for them",
		usage:       []string{"--output-dir DIR [flags]"},
		examples:    []string{"tieout generate --output-dir fixture --rows 10000 --seed 7"},
		abbreviated: []string{"help", "output-dir", "rows", "seed", "changed", "left-only", "right-only", "duplicate-left", "duplicate-right"},
		grammar:     func() grammar { return &generateGrammar{} },
	}
}

type generateGrammar struct {
	OutputDir      string `required:"" placeholder:"DIR" help:"Write the four files to this folder."`
	Rows           int    `default:"1000" help:"Start both sides from this many rows."`
	Seed           int64  `default:"42" help:"Pick the rows that differ by this seed."`
	Changed        int    `default:"5" help:"Change this many rows on the right."`
	LeftOnly       int    `default:"3" help:"Leave this many rows out of the right side."`
	RightOnly      int    `default:"3" help:"Add this many new rows to the right side."`
	DuplicateLeft  int    `default:"2" help:"Repeat this many rows on the left."`
	DuplicateRight int    `default:"2" help:"Repeat this many rows on the right."`
}

func (g *generateGrammar) run(ctx context.Context, a *app) error {
	if min(g.Rows, g.Changed, g.LeftOnly, g.RightOnly, g.DuplicateLeft, g.DuplicateRight) < 0 {
		return usagef("a number of rows cannot be negative")
	}
	if g.OutputDir == "" {
		return usagef("--output-dir needs a folder")
	}
	paths, err := generate.Write(ctx, generate.Spec{
		Directory: g.OutputDir, Seed: g.Seed, Rows: g.Rows, Changed: g.Changed, LeftOnly: g.LeftOnly,
		RightOnly: g.RightOnly, DuplicateLeft: g.DuplicateLeft, DuplicateRight: g.DuplicateRight,
	})
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(paths)
}
