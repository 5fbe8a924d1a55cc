package match

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

func fieldOf(*table.Input, int) sdk.Field { return sdk.Field{} }
func findIn(names []string, name string) int {
	for i, n := range names {
		if strings.EqualFold(n, name) {
			return i
		}
	}
	return absent
}
func (s *side) has(name string) bool { return findIn(s.in.Columns, name) != absent }
func (s *side) find(name string) (int, error) {
	if !s.has(name) {
		return 0, s.in.Wrap(fmt.Errorf("no column %q", name))
	}
	return findIn(s.in.Columns, name), nil
}

type predicate struct{}

func newPredicate(*table.Input, []string, *rule.Reader) (*predicate, error) { return nil, nil }
func (p *predicate) tester() func([][]byte) (bool, error)                   { return nil }
func rowNumber(in *table.Input, c *table.Chunk, row int) int64              { return c.Number(row) + 2 }
