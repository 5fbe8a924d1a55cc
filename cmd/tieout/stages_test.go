package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A trial is a folder of inputs in which one command runs with and without --spark.
type trial struct {
	*testing.T
	program, dir, temp string
	env                []string
	stdin              []byte
}

func newTrial(t *testing.T, program string, files map[string][]byte) *trial {
	tr := &trial{T: t, program: program, dir: t.TempDir(), temp: t.TempDir()}
	tr.env = append(os.Environ(), "LC_ALL=C", "TMPDIR="+tr.temp)
	for name, content := range files {
		check(os.WriteFile(filepath.Join(tr.dir, name), content, 0o666))
	}
	return tr
}

// withStandIn makes this test binary the spark-submit on PATH.
func (t *trial) withStandIn() *trial {
	dir := t.TempDir()
	check(os.Symlink(must(os.Executable()), filepath.Join(dir, "spark-submit")))
	t.env = append(t.env, "PATH="+dir)
	return t
}

func (t *trial) command(args ...string) *exec.Cmd {
	command := exec.Command(t.program, args...)
	command.Dir, command.Env, command.Stdin = t.dir, t.env, bytes.NewReader(t.stdin)
	command.Stdout, command.Stderr = &bytes.Buffer{}, &bytes.Buffer{}
	return command
}

// A result has a run's status, its two streams and each file in the folder "out", less timings.
type result map[string]string

func (t *trial) collect(ended *exec.Cmd) result {
	r := result{"status": fmt.Sprint(ended.ProcessState.ExitCode()), "stdout": fmt.Sprint(ended.Stdout), "stderr": fmt.Sprint(ended.Stderr)}
	for _, path := range must(filepath.Glob(filepath.Join(t.dir, "out", "*"))) {
		r[filepath.Base(path)] = string(must(os.ReadFile(path)))
	}
	check(os.RemoveAll(filepath.Join(t.dir, "out")))
	timing := regexp.MustCompile(`elapsed_seconds"?: [0-9.]+`)
	for name, text := range r {
		r[name] = timing.ReplaceAllString(text, "")
	}
	if left := must(filepath.Glob(filepath.Join(t.temp, "tieout-*"))); len(left) > 0 {
		t.Errorf("%q left %q behind", ended.Args, left)
	}
	return r
}

func (t *trial) run(args ...string) result {
	command := t.command(args...)
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return t.collect(command)
}

func (t *trial) same(args []string, staged, local result) {
	t.Helper()
	for _, name := range slices.Concat([]string{"stderr"}, slices.Sorted(maps.Keys(local)), slices.Sorted(maps.Keys(staged))) {
		got, want := strings.SplitAfter(staged[name], "\n"), strings.SplitAfter(local[name], "\n")
		for line := range min(len(got), len(want)) {
			if got[line] != want[line] {
				t.Fatalf("%q: from line %d, %s is\n%.400q\nbut locally\n%.400q", args, line+1, name, strings.Join(got[line:], ""), strings.Join(want[line:], ""))
			}
		}
	}
}

// agree runs a command line both ways and returns the result that they share.
func (t *trial) agree(line string, sparkFlags ...string) result {
	t.Helper()
	local, args := t.run(strings.Fields(line)...), append(strings.Fields(line), sparkFlags...)
	t.same(args, t.run(args...), local)
	return local
}

func (t *trial) expect(got result, status, message string) {
	t.Helper()
	if got["status"] != status || !strings.Contains(got["stderr"], message) {
		t.Errorf("got status %s and %q, want %s and %q", got["status"], got["stderr"], status, message)
	}
}

// randomCut returns flags that cut so many bytes into some ranges and buckets.
func randomCut(rng *rand.Rand, size int) []string {
	return []string{
		"--spark", "local",
		"--spark-conf", fmt.Sprint("spark.tieout.rangeBytes=", 1+size/(1+rng.IntN(10))),
		"--spark-conf", fmt.Sprint("spark.tieout.buckets=", 1+rng.IntN(5)),
	}
}

func TestStagesGiveTheLocalBytes(t *testing.T) {
	strict, tabs, untidy := spelling{separator: ","}, spelling{separator: "\t"}, spelling{separator: ",", untidy: true}
	titled := spelling{separator: ",", untidy: true, titled: true}
	const compare, diff = "compare -H --format=%a ", "diff --output-dir out "
	for i, test := range []struct {
		spelling
		line string
	}{
		{strict, compare + "--csv left.csv right.csv -g region sum amount sstdev amount median amount wmean amount:weight countunique note"},
		{strict, compare + "--csv left.csv right.csv -i -g region,note rank 1 sum amount mean weight"},
		{strict, compare + "--csv left.csv right.csv -g id rank 2 percent limit 5 count id sum amount --output-format json"},
		{strict, compare + "--csv left.csv.gz - sum amount perc:90 amount"},
		{tabs, compare + "left.csv right.csv -g 2 rank 1 limit 3 sum 4"},
		{titled, compare + "--input-format delimited left.csv right.csv -g region sum amount"},
		{titled, diff + "left.csv right.csv --key id"},
		{untidy, diff + "left.csv right.csv --key id,region --trim --ignore-case --null-equal --rule amount:tolerance=0.005 --normalized-values --exit-code"},
		{titled, diff + "left.csv right.csv --key id --sample-size 9 --differences-layout key"},
		{strict, diff + "left.csv.gz - --key id --sample-size 40 --sample-seed 3 --json"},
		{untidy, diff + "left.csv right.csv"},
		{untidy, diff + "left.csv right.csv --trim --rule amount:numeric --ignore-columns note"},
		{untidy, "explain --output-dir out left.csv right.csv --key id --sum amount,weight --by region --top 2"},
		{strict, "explain left.csv right.csv --key id --sum amount --json"},
		{titled, "run profile.toml"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(uint64(i), 1))
			// The fewest rows make ranges shorter than a record, and the most make several chunks.
			for _, rows := range []int{rng.IntN(3), 150, 150 << (i % 3 * 3)} {
				sides := randomLedgers(rng, rows, test.separator == ",")
				left, right := test.text(rng, sides[0]), test.text(rng, sides[1])
				tr := newTrial(t, "tieout", map[string][]byte{
					"left.csv": left, "left.csv.gz": gzipped(left), "right.csv": right, "profile.toml": []byte(ledgerProfile),
				}).withStandIn()
				tr.stdin = right
				if got := tr.agree(test.line, randomCut(rng, len(left))...); rows > 2 && (got["status"] == "1" || got["stdout"] == "") {
					t.Fatalf("%s: %s", test.line, got["stderr"])
				}
			}
		})
	}
}

func TestStagesGiveTheLocalFirstError(t *testing.T) {
	type damage = func(row []string) []string
	set := func(column int, text string) damage {
		return func(row []string) []string { return slices.Concat(row[:column], []string{text}, row[column+1:]) }
	}
	lone := func(amount, weight string) damage {
		return func(row []string) []string { return []string{row[0], "only " + row[0], "", amount, weight} }
	}
	word, open, stray := set(3, "twelve"), set(2, `"open`), set(2, `"a"b`)
	short := func(row []string) []string { return row[:2] }
	long := func(row []string) []string { return append(slices.Clip(row), "extra") }
	blank := func([]string) []string { return nil }
	const compare = "compare -H --csv left.csv right.csv -g region "
	for i, test := range []struct {
		line    string
		damages []damage
	}{
		{compare + "sum amount", []damage{word, short, blank}},
		{compare + "sum amount", []damage{word, open, stray}},
		{compare + "sum weight wmean amount:weight", []damage{word, set(4, "-1"), lone("1", "0")}},
		{compare + "wmean amount:weight", []damage{lone("1", "0")}},
		{compare + "min weight", []damage{set(4, "1e-4931")}},
		{"compare -H --csv left.csv absent.csv -g region sum amount", []damage{word, set(2, "harmless")}},
		{"diff left.csv right.csv --key id --output-dir out", []damage{long, open}},
		{"diff left.csv right.csv --key id --sample-size 5", []damage{long}},
		{"diff left.csv right.csv --key id --rule amount:tolerance=0.01", []damage{set(3, "1e999999999")}},
		{"explain left.csv right.csv --key id --sum amount,weight", []damage{word, long, set(4, "heavy")}},
		{"run profile.toml", []damage{word, long, set(3, "")}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			rng, failed := rand.New(rand.NewPCG(uint64(i), 2)), false
			for round := range 3 {
				sides := randomLedgers(rng, 200, true)
				for range 1 + 2*round {
					side := sides[min(rng.IntN(2)+round%2, 1)]
					if at := rng.IntN(len(side)); len(side[at]) == 5 {
						side[at] = test.damages[rng.IntN(len(test.damages))](side[at])
					}
				}
				saved := spelling{separator: ",", untidy: !strings.HasPrefix(test.line, "compare")}
				left := saved.text(rng, sides[0])
				files := map[string][]byte{"left.csv": left, "right.csv": saved.text(rng, sides[1]), "profile.toml": []byte(ledgerProfile)}
				got := newTrial(t, "tieout", files).withStandIn().agree(test.line, randomCut(rng, len(left))...)
				failed = failed || got["status"] == "1" || got["status"] == "77"
			}
			if !failed {
				t.Errorf("%s never failed", test.line)
			}
		})
	}
}

func TestSubmitting(t *testing.T) {
	tr := newTrial(t, "tieout", map[string][]byte{"a.csv": []byte("id\n1\n")})
	diff := func(flags ...string) result { return tr.run(append([]string{"diff", "a.csv", "a.csv"}, flags...)...) }
	home := t.TempDir()
	tr.env = append(tr.env, "PATH=", "SPARK_HOME="+home)
	tr.expect(diff("--spark", "local"), "1", "conda install -c conda-forge pyspark")
	tr.expect(diff("--spark-conf", "a=b"), "1", "--spark-conf needs --spark")

	check(os.Mkdir(filepath.Join(home, "bin"), 0o777))
	check(os.Symlink(must(os.Executable()), filepath.Join(home, "bin", "spark-submit")))
	tr.expect(diff("--spark", "local[3]", "--log-level", "debug"), "0", "--master local[3] ")
	tr.expect(diff("--spark", "local", "--log-level", "debug", "--spark-conf", "spark.a=b,c", "--spark-conf", "spark.authenticate.secret=sesame"),
		"0", "--conf spark.a=b,c --conf spark.authenticate.secret=xxxxx ")
	tr.expect(diff("--spark", "local", "--spark-conf", "spark.tieout.buckets=0"), "1", "spark.tieout.buckets must be")
	tr.expect(diff("--spark", "local", "--temp-dir", "a.csv"), "1", "choose another")
}
