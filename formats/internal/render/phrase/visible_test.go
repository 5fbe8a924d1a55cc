package phrase

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestUnequalCellsLookUnequal(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", " ", "\t", `\t`, `"`, "\u00a0", "\u200b", "\xff", "\xc3", "é", "ê", Blank, strings.Repeat("long ", 7)})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		start := text.Draw(t, "start")
		left, right := start+text.Draw(t, "left"), start+text.Draw(t, "right")
		if l, r := visiblePair(left, right, 40); (l == r) != (left == right) {
			t.Fatalf("%q and %q are shown as %s and %s", left, right, l, r)
		}
	})
}

func TestVisiblePair(t *testing.T) {
	long := strings.Repeat("0123456789", 9)
	for _, test := range [][4]string{
		{"a", "a ", "a", `"a "`},
		{"", Blank, Blank, `"(blank)"`},
		{"a b", "a\u00a0b", "a b", `"a\u00a0b"`},
		{"caf\u00e9", "cafe\u0301", `"caf\u00e9"`, `"cafe\u0301"`},
		{"cop", "c\u043ep", "cop", `"c\u043ep"`},
		{"Zürich", "Zurich", "Zürich", "Zurich"},
		{"東京", "大阪", "東京", "大阪"},
		{long + "a", long + "b", "…0123456789a", "…0123456789b"},
	} {
		if l, r := visiblePair(test[0], test[1], 40); l != test[2] || r != test[3] {
			t.Errorf("%q: got %s and %s", test, l, r)
		}
	}
}
