// Package shape turns a raw export into a table while it is read: it fills down, derives columns
// and filters rows.
package shape

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
)

// A Program is one side's steps, parsed but not yet bound to a source.
type Program struct {
	fillDown []string
	derive   []assignment
	where    []*syntax.Node
	folder   string
}

type assignment struct{ name, value *syntax.Node }

// Parse reads the expressions of some steps.
func Parse(s job.Shape) (*Program, error) {
	p := &Program{fillDown: s.FillDown, folder: s.Folder}
	for _, source := range s.Derive {
		name, value, err := syntax.ParseAssignment(source)
		if err != nil {
			return nil, inStep("derive", err)
		}
		p.derive = append(p.derive, assignment{name, value})
	}
	for _, source := range s.Where {
		condition, err := syntax.Parse(source)
		if err != nil {
			return nil, inStep("where", err)
		}
		p.where = append(p.where, condition)
	}
	return p, nil
}

func inStep(step string, err error) error { return fmt.Errorf("%s, %w", step, err) }

// SourceNames returns the names that a header must hold for the steps to give some columns.
func (p *Program) SourceNames(names []string) []string {
	names = slices.Clone(names)
	for _, a := range slices.Backward(p.derive) {
		had := len(names)
		names = slices.DeleteFunc(names, func(name string) bool { return table.LooseName(name) == table.LooseName(a.name.Text) })
		if len(names) == had {
			continue
		}
		for n := range a.value.All() {
			if n.Kind == syntax.Column && !slices.Contains(names, n.Text) {
				names = append(names, n.Text)
			}
		}
	}
	return slices.DeleteFunc(names, table.IsMadeUp)
}

// Lookups returns the locations that the steps read.
func (p *Program) Lookups() (locations []string) {
	trees := slices.Clone(p.where)
	for _, a := range p.derive {
		trees = append(trees, a.value)
	}
	for _, tree := range trees {
		for n := range tree.All() {
			if literal := expr.LocationOf(n); literal != nil {
				locations = append(locations, resolve(literal.Text, p.folder))
			}
		}
	}
	return locations
}

func resolve(location, folder string) string {
	if folder == "" || location == "-" || filepath.IsAbs(location) || strings.Contains(location, "://") {
		return location
	}
	return filepath.Join(folder, location)
}

// Anchor returns an expression or an assignment with each relative path of a lookup starting from a
// folder. It leaves a malformed one as it is.
func Anchor(source, folder string) string {
	tree, err := syntax.Parse(source)
	if err != nil {
		if _, tree, err = syntax.ParseAssignment(source); err != nil {
			return source
		}
	}
	var literals []*syntax.Node
	for n := range tree.All() {
		if literal := expr.LocationOf(n); literal != nil {
			literals = append(literals, literal)
		}
	}
	slices.SortFunc(literals, func(a, b *syntax.Node) int { return b.From - a.From })
	for _, n := range literals {
		source = source[:n.From] + syntax.Quote(resolve(n.Text, folder)) + source[n.To:]
	}
	return source
}
