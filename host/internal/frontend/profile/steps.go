package profile

import (
	"errors"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// steps puts a table's steps over those that it inherits: its expressions after them, and the rest
// in their place.
func (b *builder) steps(built job.Shape, noHeader *bool, s *steps, side *node) job.Shape {
	built.Derive, built.Where = slices.Concat(built.Derive, s.Derive.strings()), slices.Concat(built.Where, s.Where.strings())
	for i, expression := range s.Derive {
		b.checkExpression(side.at("derive").item(i), job.Shape{Derive: []string{string(expression)}})
	}
	for i, expression := range s.Where {
		b.checkExpression(side.at("where").item(i), job.Shape{Where: []string{string(expression)}})
	}
	s.Names.setIfGiven(&built.Names)
	s.FillDown.setIfGiven(&built.FillDown)
	s.SumDuplicates.setIfGiven(&built.SumDuplicates)
	s.DropZero.setIfGiven(&built.DropZero)
	if s.SkipFooter != nil {
		built.SkipFooter = int(b.between(side.at("skip_footer"), s.SkipFooter, 0, math.MaxInt32))
	}
	if s.Header != nil {
		*noHeader = !bool(*s.Header)
	}
	*noHeader = *noHeader && len(built.Names) == 0
	if s.Header != nil && *s.Header && len(built.Names) > 0 {
		b.fault(side.at("header"), "names makes the first row data; to replace a header, remove this and add skip_rows = 1")
	}
	if built.DropZero && len(built.SumDuplicates) == 0 {
		b.fault(side.at("drop_zero"), "it needs sum_duplicates on the same side")
	}
	return built
}

// checkExpression leaves one that is past a limit to the run, which refuses it.
func (b *builder) checkExpression(at *node, step job.Shape) {
	if _, err := shape.Parse(step); !errors.Is(err, sdk.ErrRefused) {
		b.accept(at, err)
	}
}
