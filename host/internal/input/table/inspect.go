package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// inspects reports whether the input is looked at for signs of a misreading. One that declares its
// columns is a table already.
func (in *Input) inspects() bool {
	return in.Inspect && !in.vectors && in.schema.Width > 0 && len(in.schema.Declared.Fields) == 0
}

// inspect looks at the edges of a scan, which may have stopped short.
func (s *side) inspect(complete bool) {
	in := s.in
	if first := in.decodeExcerpts(&s.edges.first); in.schema.HeaderRecords > 0 {
		in.suspectHeader(first)
	}
	s.raiseIrregular()
	if suspicion, _, found := in.suspectRepeatedHeader(); found {
		in.Suspect(suspicion)
	}
	if complete && (in.span == nil || s.reachedEnd) {
		last := in.decodeExcerpts(&s.edges.previous, &s.edges.last)
		whole := (in.span == nil || in.span.Records == 0) && int64(len(last.rows)) == in.Rows()-in.LeftOut()
		in.suspectTotals(last, whole, s.records)
	}
}

// A class is what a cell looks like.
type class uint8

const (
	blankClass class = iota
	textClass
	integerClass
	decimalClass
	dateClass
)

func (c class) isNumber() bool { return c == integerClass || c == decimalClass }

func classOf(cell []byte) class {
	if cell = text.Trim(cell); len(cell) == 0 {
		return blankClass
	}
	if !bytes.ContainsAny(cell, "0123456789") {
		return textClass
	}
	for _, n := range numberNotations() {
		if value, err := n.Parse(cell); err == nil && value.Scale() == 0 {
			return integerClass
		} else if err == nil {
			return decimalClass
		}
	}
	if slices.ContainsFunc(datetime.Common()[:], func(l datetime.Layout) bool { _, ok := l.Read(cell); return ok }) {
		return dateClass
	}
	return textClass
}

// numberNotations read, between them, every common way to write a number.
func numberNotations() []notation.Notation { return notation.Common[notation.FirstAccounting:] }

// classIn returns the class of a column's cells that are not blank, which is text if they disagree.
func classIn(rows [][][]byte, slot int) (common class) {
	const enough = 8
	seen := 0
	for _, row := range rows {
		switch c := classOf(row[slot]); {
		case c == blankClass:
			continue
		case common == blankClass || common == c || common.isNumber() && c.isNumber():
			common = max(common, c)
		default:
			return textClass
		}
		if seen++; seen == enough || common == textClass {
			break
		}
	}
	return common
}

// suspectHeader looks for names that are like the numbers or dates below them. Years and counting
// numbers are often true names, and a word above numbers or dates shows that all of them are.
func (in *Input) suspectHeader(g grid) {
	example, previous := "", decimal.Decimal{}
	for slot, column := range g.columns {
		if in.Derived(column) && in.splitter == nil {
			continue
		}
		name := strings.TrimSpace(in.Columns[column])
		above := classOf([]byte(name))
		if above == blankClass {
			continue
		}
		switch below := classIn(g.rows, slot); {
		case below <= textClass:
		case above == textClass:
			return
		case above == integerClass:
			n, _ := decimal.Parse([]byte(name))
			whole, _ := n.Int64()
			if slot > 0 && in.Columns[g.columns[slot-1]] == previous.String() && n.Sub(previous).Cmp(decimal.FromInt(1)) == 0 {
				return
			}
			if previous = n; (whole < 1900 || whole > 2100) && below == integerClass && example == "" {
				example = name
			}
		case above == below && example == "":
			example = name
		}
	}
	if example != "" {
		in.Suspect(sdk.Suspicion{
			Kind:     "missing_header",
			Evidence: fmt.Sprintf("the first row was taken as the header, but its name %.40q looks like the values below it", example),
			Fix:      []sdk.Setting{{Name: "no-header"}},
		})
	}
}
