package text

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFoldingAgreesWithPackageStrings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := strings.TrimSpace(rapid.StringMatching("[!-~]{0,20}[ \tÉé@-\\[`-{]{0,4}[!-~]{0,20}").Draw(t, "cell"))
		lower := strings.ToLower(cell)
		if got := AppendFolded([]byte("X"), []byte(cell)); string(got) != "X"+lower || !EqualFolded([]byte(cell), []byte(lower)) {
			t.Fatalf("folded is %q", got)
		}
		if got := AppendLoose([]byte("X"), []byte(cell)); string(got) != "X"+strings.Join(strings.Fields(lower), " ") {
			t.Fatalf("loose is %q", got)
		}
	})
}
