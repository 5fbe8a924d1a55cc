//go:build unix

package plugin_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheFirstPluginOfANameIsUsed(t *testing.T) {
	s := newSite(t)
	for _, folder := range []string{"path", "plugins", "bin"} {
		s.run(diffWords, 1, s.script(folder, "words", "exit 1")+" did not start")
	}
}

func TestTheWorkingDirectoryIsNotSearched(t *testing.T) {
	s := newSite(t)
	s.install(".", "words")
	s.install("below", "words")
	s.env = append(s.env, "TIEOUT_PLUGIN_PATH=:.:below", "PATH=.::./below")
	s.run(diffWords+"--input-format words", 1, `unknown format "words"`)
	s.run(diffWords+"--input-format ../tieout-plugin-words", 1, "unknown format")
}

func TestAPluginIsStartedOnlyWhenNeededAndOnce(t *testing.T) {
	s := newSite(t)
	s.script("plugins", "aaa", "echo aaa >> started")
	s.script("plugins", "words", "echo words >> started; exec "+s.install("real", "words"))
	s.stdin = "k,v\na,1\n"
	s.write("a.csv", s.stdin)
	s.write("plain", s.stdin)
	s.run("diff a.csv plain --key k", 0)
	s.run("diff a.csv - --key k", 0)
	s.run("diff a.csv /dev/fd/0 --key k", 0)
	s.run("compare -W -H a.words b.words sum v", 0)
	s.run("--help", 0)
	s.run(diffWords+"--json", 0, `"different_rows": 1`, `"only_in_right": 1`)
	if started, err := os.ReadFile(s.path("started")); string(started) != "words\n" {
		t.Errorf("started %q: %v", started, err)
	}
}

func TestABrokenPluginSpoilsOnlyItsOwnJobs(t *testing.T) {
	s := newSite(t)
	broken := s.script("plugins", "parquet", "exit 1")
	s.install("plugins", "words")
	s.write("A.W", "k v\na 1\n")
	s.write("a.dump", "k,v\na,1\n")
	if output := s.run("diff A.W b.words --key k --sink bin", 0); strings.Contains(output, "parquet") {
		t.Error(output)
	}
	s.run("diff a.dump a.dump --key k", 0, "warning: could not ask about .dump: plugin "+broken)
	s.run("diff a.dump a.PARQUET.gz --key k", 1, "right: plugin "+broken+" did not start")
	s.run("plugins list", 1, broken+" did not start", "words  1.2")
}

func TestAMissingPluginIsNamed(t *testing.T) {
	s := newSite(t)
	for location, want := range map[string]string{
		"a.parquet": "tieout-plugin-parquet", "a.xlsx": "tieout-plugin-xlsx", "a.sqlite": "tieout-plugin-sqlite", "a.db": "tieout-plugin-sqlite",
		"postgres://db/x": "tieout-plugin-postgres", "postgresql://db/x": "tieout-plugin-postgres", "s3://x/a.csv": "tieout-plugin-s3",
	} {
		s.run("diff "+location+" a.words --key k", 1, want)
	}
}

func TestOptionsAreChecked(t *testing.T) {
	s := newSite(t)
	s.install("plugins", "words")
	s.write("a.csv", "k,v\né,1\n")
	s.write("latin.words", "k v\n\xe9 1\n")
	s.run("diff a.csv latin.words --key k --right-option encoding=latin1 --input-option then=end --json", 0, `"matched": 1`)
	s.run("diff a.csv b.words --key k --input-option than=end", 1, `unknown option "than" for formats `, `did you mean "then"?`)
	s.run("diff a.csv b.words --key k --left-option then=end", 1, `left: unknown option "then"`)
	s.run(diffWords+"--left-format wordfile --left-option encoding=latin1", 1, `unknown option "encoding" for format wordfile; choose from then, token`)
	s.run(diffWords+"--sink bun", 1, `unknown sink "bun"; did you mean "bin"?`)
	s.install("plugins", "counter")
	s.run(diffWords+"--sink drain --sink-option a=", 1, `sink drain needs the option "a"`)
}

func TestPluginsList(t *testing.T) {
	s := newSite(t)
	path := s.install("plugins", "words")
	s.run("plugins list", 0, "built-in", "format csv", "words  1.2  "+path, "words (.words, .w)", "(vault://)", "sink bin", `what to do (default: "end")`, "(secret)", "encoding=")
	s.run("plugins list --json", 0, `"path": "`+path+`"`, `"version": "1.2"`, `"secret": true`, `"name": "sum"`)
	s.run("plugins remove", 1, "Usage")
}
