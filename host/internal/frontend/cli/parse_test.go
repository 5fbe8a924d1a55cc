package cli

import (
	"strings"
	"testing"
)

func TestOptionsAreReadAsGetoptReadsThem(t *testing.T) {
	for words, want := range map[string]string{
		"-Hsg1 compare a b sum 2":        "--headers --sort --group=1 | compare a b sum 2",
		"compare a b sum 2 -t , mean 3":  "--field-separator=, | compare a b sum 2 mean 3",
		"-g diff compare a b sum 2":      "--group=diff | compare a b sum 2",
		"compare --header-i a - sum 2":   "--header-in | compare a - sum 2",
		"diff --left-where -x>1 -- -a b": "--left-where=-x>1 | diff -a b",
	} {
		line, err := parse(strings.Fields(words))
		if err != nil {
			t.Fatalf("%s: %v", words, err)
		}
		same(t, strings.Join(line.options, " ")+" | "+strings.Join(line.operands, " "), want)
	}
}

func TestNewFlagsDoNotChangeAnAbbreviation(t *testing.T) {
	for abbreviation, want := range map[string]string{"--left-f": "--left-file=x", "--w": "--workers=1"} {
		_, value, _ := strings.Cut(want, "=")
		line, err := parse([]string{"diff", abbreviation, value})
		if err != nil {
			t.Fatal(err)
		}
		same(t, line.options, []string{want})
	}
}

func TestEveryCommandsExamplesAndHelpAreSound(t *testing.T) {
	for _, c := range commands() {
		line, err := begin(&c, []string{c.name})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		for _, flag := range line.flags {
			if !flag.Hidden && !strings.HasSuffix(flag.Help, ".") {
				t.Errorf("%s --%s has the help %q", c.name, flag.Name, flag.Help)
			}
		}
		for _, example := range c.examples {
			if words, plain := strings.CutPrefix(example, "tieout "); plain && !strings.ContainsAny(words, "|>'") {
				if _, err := parse(strings.Fields(words)); err != nil {
					t.Errorf("%s: %v", example, err)
				}
			}
		}
	}
}
