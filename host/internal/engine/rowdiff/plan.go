package rowdiff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A Column is one column as it stands on both sides.
type Column struct {
	Position [2]int
	Name     [2]string
	rule     *setRule
}

// Rule returns how the column's cells are read and compared.
func (c Column) Rule() *rule.Rule { return c.rule.Rule }

// A plan says which columns a diff uses. Every stored row has its cells in this order.
type plan struct {
	headers [2]*header
	// columns has the key first, then up to shown the compared columns, then those only carried.
	columns     []Column
	keys, shown int
	// wholeRows is set where the key is every compared column, and repeats are no duplicates.
	wholeRows bool
	unpaired  [2][]string
	partner   map[int]int // a left position's right one, where the job pairs them by name
	common    *setRule
	own       map[int]*setRule // by left position
}

func newPlan(spec *job.Rows, rules ruleSet, inputs [2]*table.Input) (p plan, err error) {
	p = plan{wholeRows: len(spec.Key) == 0, partner: map[int]int{}, common: rules.common, own: map[int]*setRule{}}
	for side, in := range inputs {
		if p.headers[side], err = newHeader(in, spec.ExactNames); err != nil {
			return p, err
		}
	}
	for _, own := range rules.own {
		position, err := p.headers[job.Left].find(own.column)
		if err != nil {
			return p, err
		}
		p.own[position] = own
	}
	// Stated pairs come first, so that a name given for one side alone can follow them.
	if _, err := p.locateAll(spec.Renamed); err != nil {
		return p, err
	}
	if p.columns, err = p.locateAll(spec.Key); err != nil {
		return p, err
	}
	p.keys = len(p.columns)
	compared, err := p.compared(spec)
	if err != nil {
		return p, err
	}
	p.columns = append(p.columns, compared...)
	p.shown = len(p.columns)
	if p.wholeRows {
		p.keys = p.shown
		return p, p.checkWholeRows()
	}
	return p, nil
}

// Locate finds a column on both sides. With no right name, it follows the job's pairing.
func (p *plan) Locate(names job.Pair) (Column, error) {
	left, err := p.headers[job.Left].find(names[job.Left])
	if err != nil {
		return Column{}, err
	}
	if right, paired := p.partner[left]; paired && names[job.Right] == "" {
		return p.column(left, right), nil
	}
	if names[job.Right] == "" {
		names[job.Right] = names[job.Left]
	}
	right, err := p.headers[job.Right].find(names[job.Right])
	return p.column(left, right), err
}

// Compared returns the names of the compared columns.
func (p *plan) Compared() (names []job.Pair) {
	for _, c := range p.columns[p.keys:p.shown] {
		names = append(names, c.Name)
	}
	return names
}

// Carry makes a column part of every Match and returns its index there. Rows that differ in it
// are observed even if they compare equal.
func (p *plan) Carry(c Column) int {
	same := func(other Column) bool { return other.Position == c.Position }
	// The index hashes a key as the rules rewrite it, so a key's own cell will not do.
	if at := slices.IndexFunc(p.columns[p.keys:], same); at >= 0 {
		return p.keys + at
	}
	p.columns = append(p.columns, c)
	return len(p.columns) - 1
}

func (p *plan) column(left, right int) Column {
	c := Column{Position: [2]int{left, right}, rule: p.common}
	for side, h := range p.headers {
		c.Name[side] = h.names[c.Position[side]]
	}
	if own, ok := p.own[left]; ok {
		c.rule = own
	}
	return c
}

func (p *plan) locateAll(pairs []job.Pair) (columns []Column, err error) {
	seen := map[[2]int]bool{}
	for _, names := range pairs {
		c, err := p.Locate(names)
		if err != nil {
			return nil, err
		}
		if !seen[c.Position] {
			columns = append(columns, c)
		}
		seen[c.Position], p.partner[c.Position[job.Left]] = true, c.Position[job.Right]
	}
	return columns, nil
}

// compared returns the value columns: those that the job names, or else all that pair up.
func (p *plan) compared(spec *job.Rows) ([]Column, error) {
	ignored, err := p.ignored(spec.Ignore)
	if err != nil {
		return nil, err
	}
	columns, err := p.locateAll(spec.Columns)
	if err != nil || spec.MatchOnly && !p.wholeRows {
		return nil, err
	}
	if len(spec.Columns) == 0 {
		if columns, err = p.pairByName(ignored); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(columns, func(c Column) bool {
		return ignored[job.Left][c.Position[job.Left]] || ignored[job.Right][c.Position[job.Right]]
	}), nil
}

func (p *plan) ignored(names []string) (ignored [2]map[int]bool, err error) {
	ignored = [2]map[int]bool{{}, {}}
	for _, name := range names {
		found := false
		for side, h := range p.headers {
			for _, position := range h.matches(name) {
				ignored[side][position], found = true, true
			}
		}
		if !found {
			return ignored, p.headers[job.Left].missing(name)
		}
	}
	return ignored, nil
}

// pairByName pairs what the job left unpaired, exact names first, and notes what remains.
func (p *plan) pairByName(ignored [2]map[int]bool) (columns []Column, err error) {
	left, right := p.headers[job.Left], p.headers[job.Right]
	taken := [2]map[int]bool{{}, {}}
	for l, r := range p.partner {
		taken[job.Left][l], taken[job.Right][r] = true, true
	}
	free := func(side int, positions []int) []int {
		return slices.DeleteFunc(slices.Clone(positions), func(at int) bool { return taken[side][at] || ignored[side][at] })
	}
	for _, alike := range []func(*header, string) []int{
		func(h *header, name string) []int { return h.exact[name] },
		func(h *header, name string) []int { return h.loose[looseName(name)] },
	} {
		tried := map[int]bool{}
		for _, name := range left.names {
			namesakes := alike(left, name)
			if len(namesakes) == 0 || tried[namesakes[0]] {
				continue
			}
			tried[namesakes[0]] = true
			switch l, r := free(job.Left, namesakes), free(job.Right, alike(right, name)); {
			case len(l) == 0 || len(r) == 0:
			case len(l) > 1:
				return nil, left.ambiguous(name, l)
			case len(r) > 1:
				return nil, right.ambiguous(name, r)
			default:
				p.partner[l[0]], taken[job.Left][l[0]], taken[job.Right][r[0]] = r[0], true, true
			}
		}
	}
	for side, h := range p.headers {
		for position, name := range h.names {
			if !taken[side][position] && !ignored[side][position] {
				p.unpaired[side] = append(p.unpaired[side], name)
			}
		}
	}
	keys := p.positions(job.Left, p.keys)
	for l := range left.names {
		if r, paired := p.partner[l]; paired && !slices.Contains(keys, l) {
			columns = append(columns, p.column(l, r))
		}
	}
	return columns, nil
}

func (p *plan) checkWholeRows() error {
	if p.keys == 0 {
		return errors.New("the two sides have no column in common; pair some with --columns and --right-columns")
	}
	for _, c := range p.columns {
		if !c.rule.transitive {
			return fmt.Errorf("column %q has a tolerance, which cannot decide which rows belong together; name a --key", c.Name[job.Left])
		}
	}
	return nil
}

// positions returns where the first n columns stand on one side.
func (p *plan) positions(side, n int) []int {
	positions := make([]int, n)
	for i, c := range p.columns[:n] {
		positions[i] = c.Position[side]
	}
	return positions
}

// sidesDiffer reports whether equal bytes can be unequal values.
func (p *plan) sidesDiffer() bool {
	return slices.ContainsFunc(p.columns, func(c Column) bool { return c.rule.SidesDiffer() })
}

// rewritesKeys reports whether keys are matched in another form than they are written.
func (p *plan) rewritesKeys() bool {
	return slices.ContainsFunc(p.columns[:p.keys], func(c Column) bool {
		return c.rule.TouchesKeys() || p.wholeRows && !c.rule.exact
	})
}
