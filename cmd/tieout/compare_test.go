package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk/float80"
)

// runCompare runs compare on two texts, with flags and then operands.
func runCompare(t *testing.T, sides [2]string, args ...string) (stdout, stderr string) {
	t.Helper()
	command := exec.Command("tieout", append([]string{"compare", "0", "1"}, args...)...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "LC_ALL=C")
	for side, text := range sides {
		if err := os.WriteFile(filepath.Join(command.Dir, strconv.Itoa(side)), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var problems bytes.Buffer
	command.Stderr = &problems
	out, err := command.Output()
	if (err != nil) != (problems.Len() > 0) {
		t.Fatalf("%v, with stderr %q", err, &problems)
	}
	return string(out), problems.String()
}

// A modelGroup is what a plain reading of the two sides keeps for one key.
type modelGroup struct {
	spelling []string
	sums     [2]*float80.Float
}

func (g *modelGroup) size() (size float80.Float, matched bool) {
	if g.sums[0] == nil || g.sums[1] == nil {
		return size, false
	}
	return g.sums[1].Sub(*g.sums[0]).Abs(), true
}

// row returns the key, and the before and after sums as %a prints them.
func (g *modelGroup) row() string {
	cells := slices.Clone(g.spelling)
	for _, sum := range g.sums {
		if cells = append(cells, ""); sum != nil {
			cells[len(cells)-1] = string(sum.Append(nil, 'a', -1))
		}
	}
	return strings.Join(cells, "\t")
}

// randomSides returns records of two key fields and a number, and their groups in key order.
func randomSides(rng *rand.Rand, alphabet string, keys, fields int, fold bool) (sides [2]string, groups []*modelGroup) {
	pool := make([]string, keys)
	for i := range pool {
		pool[i] = strings.Repeat("p", rng.IntN(4)*rng.IntN(12))
		for range rng.IntN(9) {
			pool[i] += string(alphabet[rng.IntN(len(alphabet))])
		}
	}
	byKey := map[[2]string]*modelGroup{}
	for side := range sides {
		var text strings.Builder
		for range 20000 {
			record := []string{pool[rng.IntN(keys)], pool[rng.IntN(3)], fmt.Sprintf("%d.%d", rng.IntN(99)-20, rng.IntN(10))}
			text.WriteString(strings.Join(record, "\t") + "\n")
			var key [2]string
			if copy(key[:], record[:fields]); fold {
				key = [2]string{strings.ToLower(key[0]), strings.ToLower(key[1])}
			}
			if byKey[key] == nil {
				byKey[key] = &modelGroup{spelling: record[:fields]}
			}
			sum := &byKey[key].sums[side]
			if *sum == nil {
				*sum = new(float80.Float)
			}
			x, _ := float80.Parse([]byte(record[2]))
			**sum = (*sum).Add(x)
		}
		sides[side] = text.String()
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		groups = append(groups, byKey[key])
	}
	return sides, groups
}

func rankModel(groups []*modelGroup, limit int) []*modelGroup {
	var ranked, rest []*modelGroup
	for _, g := range groups {
		if _, matched := g.size(); matched {
			ranked = append(ranked, g)
		} else {
			rest = append(rest, g)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *modelGroup) int {
		x, _ := a.size()
		y, _ := b.size()
		order, _ := y.Cmp(x)
		return order
	})
	return append(ranked[:min(limit, len(ranked))], rest...)
}

func TestCompareAgreesWithAPlainModelOnAnyWorkers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 18 {
		fields, keys, fold := round%3, []int{5, 300, 30000}[round/3%3], rng.IntN(2) == 0
		sides, groups := randomSides(rng, []string{"aAzZ@[`{", "aB\x00\x01"}[round/9], keys, fields, fold)
		args := []string{"--format=%a", "--workers", strconv.Itoa([]int{1, 2, 5, 16}[rng.IntN(4)])}
		args = append(args, [][]string{nil, {"-g1"}, {"-g1,2"}}[fields]...)
		if fold {
			args = append(args, "-i")
		}
		if limit := []int{0, 7, 1e6}[rng.IntN(3)]; limit > 0 {
			args, groups = append(args, "rank", "1", "limit", strconv.Itoa(limit)), rankModel(groups, limit)
		}
		stdout, stderr := runCompare(t, sides, append(args, "sum", "3")...)
		rows := slices.Collect(strings.Lines(stdout))
		if len(rows) != len(groups) {
			t.Fatalf("%q: %d rows, want %d: %s", args, len(rows), len(groups), stderr)
		}
		for i, g := range groups {
			cells := strings.Split(rows[i], "\t")
			if got := strings.Join(append(cells[:fields], cells[fields+3:fields+5]...), "\t"); got != g.row() {
				t.Fatalf("%q: row %d is %q, want %q", args, i, got, g.row())
			}
		}
	}
}

func TestCompareReportsTheEarliestFaultOnAnyWorkers(t *testing.T) {
	for _, test := range []struct {
		faults map[int]string
		want   string
	}{
		{map[int]string{30001: "k1\t1\t-1\n", 30002: "k2\t1\t-1\n", 30003: "k3\tx\t1\n"}, "record 30001, line 30001: wmean"},
		{map[int]string{30001: "k1\t1\tx\n", 30002: "k2\t1\t-1\n", 59000: "\n"}, `record 30001, line 30001, field 3: "x"`},
		{map[int]string{100: "y\t1\t0\n", 101: "x\t1\t0\n", 50000: "a\t1\t0\n"}, `key "y"`},
	} {
		var text strings.Builder
		for record := 1; record <= 60000; record++ {
			if fault, found := test.faults[record]; found {
				text.WriteString(fault)
			} else {
				fmt.Fprintf(&text, "k%d\t1.5\t2\n", record%50)
			}
		}
		for _, workers := range []string{"1", "3", "16"} {
			stdout, stderr := runCompare(t, [2]string{text.String(), "bad\n"}, "--workers", workers, "-g1", "sum 2 wmean 2:3")
			if stdout != "" || !strings.Contains(stderr, "before") || !strings.Contains(stderr, test.want) {
				t.Errorf("%s workers: stderr is %q, want %q", workers, stderr, test.want)
			}
		}
	}
}
