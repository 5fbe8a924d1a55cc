package syntax_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/sdk"
)

func prefixForm(n *syntax.Node) string {
	if len(n.Args) == 0 {
		return n.Text
	}
	parts := []string{n.Text}
	for _, arg := range n.Args {
		parts = append(parts, prefixForm(arg))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for source, want := range map[string]string{
		`a - b - -c * 2`:                       `(- (- a b) (* (- c) 2))`,
		`'it''s' || "a ""b""" + .5`:            `(|| it's (+ a "b" .5))`,
		`NOT a != 1 AND b OR c IS NOT NULL`:    `(or (and (not (<> a 1)) b) (not (is null c)))`,
		`a NOT BETWEEN 1 AND 2 and b IN (1,2)`: `(and (not (between a 1 2)) (in b 1 2))`,
		`CASE date WHEN 1 THEN Left(x, 2) END`: `(case of date 1 (left x 2) null)`,
		`größe > date '2024-03-01'`:            `(> größe 2024-03-01)`,
	} {
		if tree, err := syntax.Parse(source); err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := prefixForm(tree); got != want {
			t.Errorf("%s is parsed as %s, want %s", source, got, want)
		}
	}
}

func TestMistakesArePlaced(t *testing.T) {
	// The place is marked with §.
	for _, marked := range []string{`§`, `a +§`, `a + §* b`, `a = §'open`, `net §amount`, `a < b §< c`, `§1st`, `a NOT §= b`, `CASE WHEN a §END`, `a §% 2`, `f(a,§)`} {
		_, err := syntax.Parse(strings.Replace(marked, "§", "", 1))
		if at, ok := errors.AsType[*syntax.Error](err); !ok || at.At != strings.Index(marked, "§") {
			t.Errorf("%s: got %v", marked, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, level := range [][2]string{{"(", ")"}, {"abs(", ")"}, {"NOT ", ""}, {"-", ""}, {"CASE WHEN ", " THEN 1 END"}, {"a IN (", ")"}} {
		for _, depth := range []int{syntax.MaxDepth, syntax.MaxDepth + 1} {
			_, err := syntax.Parse(strings.Repeat(level[0], depth) + "a" + strings.Repeat(level[1], depth))
			if refused := errors.Is(err, sdk.ErrRefused); refused != (depth > syntax.MaxDepth) || !refused && err != nil {
				t.Errorf("%d levels of %q: got %v", depth, level[0], err)
			}
		}
	}
	longest := strings.Repeat("a+", syntax.MaxBytes/2-1) + "ab"
	if _, err := syntax.Parse(longest); err != nil {
		t.Error(err)
	}
	if _, err := syntax.Parse(longest + "c"); !errors.Is(err, sdk.ErrRefused) {
		t.Errorf("a byte past the limit: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`CASE WHEN "a b" NOT IN ('x''y', -1.5e3) THEN f(a || b, DATE '2024-01-01') ELSE NULL END IS NOT NULL`)
	f.Add(`NOT a BETWEEN (1) AND 2 * b OR c ILIKE '%é'`)
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := syntax.Parse(source)
		if at, ok := errors.AsType[*syntax.Error](err); ok && strings.HasSuffix(at.Error(), "^") {
			return
		} else if err != nil {
			t.Fatalf("the mistake has no place: %v", err)
		}
		if again, err := syntax.Parse(tree.String()); err != nil || prefixForm(again) != prefixForm(tree) {
			t.Errorf("the tree's own text, %q, is parsed otherwise: %v", tree, err)
		}
	})
}
