package job

import (
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// Shape is the steps that turn one side's raw rows into a table. They use that side's own names,
// and apply in the order of the fields.
type Shape struct {
	// Names stand in for a header. The first row is then data.
	Names      []string
	SkipFooter int
	FillDown   []string
	// Derive holds assignments as typed: NAME = EXPRESSION.
	Derive []string
	// Where holds expressions that must all be true of a row.
	Where []string
	// SumDuplicates names the columns to sum over the rows that share a key.
	SumDuplicates []string
	DropZero      bool
	// Folder is where a lookup's relative path starts; empty means the working folder.
	Folder string
}

// NamesColumns reports whether any step that applies while reading refers to columns.
func (s *Shape) NamesColumns() bool { return len(s.FillDown)+len(s.Derive)+len(s.Where) > 0 }

// Steps returns the steps in force, in order, by the names of their flags.
func (s *Shape) Steps() (steps []sdk.Setting) {
	add := func(name string, values ...string) {
		for _, value := range values {
			steps = append(steps, sdk.Setting{Name: name, Value: value})
		}
	}
	list := func(name string, columns []string) {
		if len(columns) > 0 {
			add(name, strings.Join(columns, ","))
		}
	}
	if list("names", s.Names); s.SkipFooter > 0 {
		add("skip-footer", strconv.Itoa(s.SkipFooter))
	}
	list("fill-down", s.FillDown)
	add("derive", s.Derive...)
	add("where", s.Where...)
	if list("sum-duplicates", s.SumDuplicates); s.DropZero {
		add("drop-zero", "")
	}
	return steps
}
