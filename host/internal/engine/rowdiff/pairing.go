package rowdiff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A pairing says which column of one side stands for which of the other.
type pairing struct {
	spec    *job.Rows
	inputs  [2]*table.Input
	binders [2]*table.Binder
	// partner has, by side and position, the other side's position or else -1.
	partner [2][]int
	ignored [2][]bool
	common  columnRules
	own     map[int]columnRules // by left position
}

func newPairing(spec *job.Rows, rules ruleSet, inputs [2]*table.Input) (p *pairing, err error) {
	p = &pairing{spec: spec, inputs: inputs, common: rules.common, own: map[int]columnRules{}}
	for side, in := range inputs {
		if p.binders[side], err = in.Binder(spec.ExactNames); err != nil {
			return nil, err
		}
		p.partner[side], p.ignored[side] = slices.Repeat([]int{-1}, len(in.Columns)), make([]bool, len(in.Columns))
	}
	for _, own := range rules.own {
		position, err := p.binders[job.Left].Find(own.named)
		if err != nil {
			return nil, err
		}
		p.own[position] = own
	}
	// Stated pairs come first, so that a name given for one side alone can follow them.
	if _, err := p.pairAll(spec.Renamed); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *pairing) locate(names job.Pair) (Column, error) {
	left, err := p.binders[job.Left].Find(names[job.Left])
	if err != nil {
		return Column{}, err
	}
	right := p.partner[job.Left][left]
	if names[job.Right] != "" || right < 0 {
		right, err = p.findPartner(job.Right, cmp.Or(names[job.Right], names[job.Left]))
	}
	if err != nil {
		return Column{}, err
	}
	return p.column(left, right), nil
}

// findPartner finds a column by what may be the other side's name for it.
func (p *pairing) findPartner(side int, name string) (int, error) {
	position, err := p.binders[side].Find(name)
	if err != nil && p.spec.PairAlike && len(p.binders[side].Matches(name)) == 0 {
		if alike := p.groupBy(side, table.AlikeName)[table.AlikeName(name)]; len(alike) == 1 {
			return alike[0], nil
		}
	}
	return position, err
}

func (p *pairing) column(left, right int) Column {
	c := Column{Position: [2]int{left, right}, columnRules: p.common}
	if own, ok := p.own[left]; ok {
		c.columnRules = own
	}
	var fields [2]sdk.Field
	for side, in := range p.inputs {
		position := c.Position[side]
		if c.Name[side] = p.binders[side].Names()[position]; p.spec.ByType || in.Derived(position) {
			fields[side] = in.Field(position)
		}
		c.typed = c.typed || in.Derived(position) && in.Typed(position)
	}
	if fields != [2]sdk.Field{} {
		c.columnRules = c.withTypes(fields[job.Left], fields[job.Right])
		c.typed = !c.rule.Exact() && (c.typed || fields[job.Left].Kind != fields[job.Right].Kind || fields[job.Left].Scale != fields[job.Right].Scale)
	}
	return c
}

func (p *pairing) pair(left, right int) {
	p.partner[job.Left][left], p.partner[job.Right][right] = right, left
}

func (p *pairing) pairAll(pairs []job.Pair) (columns []Column, err error) {
	seen := map[[2]int]bool{}
	for _, names := range pairs {
		c, err := p.locate(names)
		if err != nil {
			return nil, err
		}
		if !seen[c.Position] {
			columns = append(columns, c)
		}
		seen[c.Position] = true
		p.pair(c.Position[job.Left], c.Position[job.Right])
	}
	return columns, nil
}

func (p *pairing) ignore(names []string) error {
	for _, name := range names {
		found := false
		for side, h := range p.binders {
			for _, position := range h.Matches(name) {
				p.ignored[side][position], found = true, true
			}
		}
		if !found {
			return p.binders[job.Left].Missing(name)
		}
	}
	return nil
}

func (p *pairing) ignores(c Column) bool {
	return p.ignored[job.Left][c.Position[job.Left]] || p.ignored[job.Right][c.Position[job.Right]]
}

func (p *pairing) isFree(side, position int) bool {
	return p.partner[side][position] < 0 && !p.ignored[side][position]
}

// groupBy returns a side's free columns by a form of their names.
func (p *pairing) groupBy(side int, form func(string) string) map[string][]int {
	groups := map[string][]int{}
	for position, name := range p.binders[side].Names() {
		if p.isFree(side, position) {
			groups[form(name)] = append(groups[form(name)], position)
		}
	}
	return groups
}

// pairByName pairs what the job left unpaired, exact names first.
func (p *pairing) pairByName() error {
	err := p.pairBy(func(name string) string { return name })
	if err == nil && !p.spec.ExactNames {
		err = p.pairBy(table.LooseName)
	}
	if err == nil && p.spec.PairAlike {
		_ = p.pairBy(table.AlikeName) // names that are merely alike stay unpaired if there is a choice
	}
	return err
}

// pairBy pairs the free columns whose names share a form. It returns the first ambiguity.
func (p *pairing) pairBy(form func(string) string) (err error) {
	lefts, rights := p.groupBy(job.Left, form), p.groupBy(job.Right, form)
	for _, name := range p.binders[job.Left].Names() {
		switch l, r := lefts[form(name)], rights[form(name)]; {
		case len(l) == 0 || len(r) == 0:
		case len(l) == 1 && len(r) == 1:
			p.pair(l[0], r[0])
		case err != nil:
		case len(l) > 1:
			err = p.ambiguous(job.Left, name, l)
		default:
			err = p.ambiguous(job.Right, name, r)
		}
	}
	return err
}

func (p *pairing) ambiguous(side int, name string, found []int) error {
	return hint.Advise(p.binders[side].Ambiguous(name, found), hint.Say(", or leave them out with ", sdk.Setting{Name: "ignore-columns", Value: name}))
}

func needsKey(err error) error {
	return hint.Advise(err, hint.Say("; name one with ", sdk.Setting{Name: "key", Value: "COLUMNS"}))
}

func checkWholeRows(columns []Column) error {
	if len(columns) == 0 {
		return hint.Advise(errors.New("the two sides have no column in common"),
			hint.Say("; pair some with ", sdk.Setting{Name: "rename", Value: "LEFT=RIGHT"}))
	}
	for _, c := range columns {
		if !c.rule.Transitive() {
			return needsKey(fmt.Errorf("column %q has a tolerance, which cannot decide which rows belong together without a key", c.Name[job.Left]))
		}
	}
	return nil
}
