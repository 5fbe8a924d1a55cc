package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// shapeFlags turn each side's raw rows into a table.
type shapeFlags sided[steps]

type steps struct {
	NoHeader      bool     `group:"Shaping:" help:"Take the first row as data, and name the columns 1, 2 and so on."`
	Names         []string `group:"Shaping:" placeholder:"COLUMNS" sep:"none" help:"Take the first row as data, and give the columns these names."`
	SkipFooter    *int     `group:"Shaping:" placeholder:"N" help:"Drop the last N rows that are not blank."`
	FillDown      []string `group:"Shaping:" placeholder:"COLUMNS" sep:"none" help:"Give a blank cell of these columns the last value above it."`
	Derive        []string `group:"Shaping:" placeholder:"NAME=EXPRESSION" sep:"none" help:"Add or replace a column, as in 'net = debit - credit'."`
	Where         []string `group:"Shaping:" placeholder:"EXPRESSION" sep:"none" help:"Keep the rows for which this SQL expression is true."`
	SumDuplicates []string `group:"Shaping:" placeholder:"COLUMNS" sep:"none" help:"Combine the rows that share a key, summing these columns."`
	DropZero      bool     `group:"Shaping:" help:"Drop a combined row whose sums are all 0."`
}

// apply puts a side's own expressions after the common ones, and lets its other steps outrank them.
func (f *shapeFlags) apply(j *job.Job) error {
	for side, own := range f.Sides.each() {
		var errs [3]error
		names := func(flag string, common, own []string) ([]string, error) {
			if own != nil {
				return parseNames(j.SideName(side)+"-"+flag, own...)
			}
			return parseNames(flag, common...)
		}
		shape := job.Shape{
			SkipFooter: *cmp.Or(own.SkipFooter, f.Both.SkipFooter, new(0)),
			Derive:     slices.Concat(f.Both.Derive, own.Derive),
			Where:      slices.Concat(f.Both.Where, own.Where),
			DropZero:   f.Both.DropZero || own.DropZero,
		}
		shape.Names, errs[0] = names("names", f.Both.Names, own.Names)
		shape.FillDown, errs[1] = names("fill-down", f.Both.FillDown, own.FillDown)
		shape.SumDuplicates, errs[2] = names("sum-duplicates", f.Both.SumDuplicates, own.SumDuplicates)
		switch err := cmp.Or(errs[:]...); {
		case err != nil:
			return err
		case shape.SkipFooter < 0:
			return fmt.Errorf("--skip-footer cannot be negative, as it is for the %s side", j.SideName(side))
		case shape.DropZero && shape.SumDuplicates == nil:
			return fmt.Errorf("--drop-zero needs --sum-duplicates on the same side, and the %s side has none", j.SideName(side))
		}
		j.Sources[side].Shape = shape
		j.Sources[side].NoHeader = (f.Both.NoHeader || own.NoHeader) && shape.Names == nil
	}
	return nil
}
