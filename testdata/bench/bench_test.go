package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv(stopwatchVariable) != "" {
		main()
		return
	}
	m.Run()
}

// smallBench times a program alone, on the fewest rows.
func smallBench(t *testing.T, program string) *bench {
	missing := func() peer { return peer{} }
	return &bench{tieout: program, cache: t.TempDir(), duckdb: missing, polars: missing, rounds: 1}
}

func TestAnswersAreChecked(t *testing.T) {
	folder := t.TempDir()
	tieout := filepath.Join(folder, "tieout")
	build := exec.Command("go", "build", "-o", folder, "../../cmd/tieout", "../../plugins/tieout-plugin-xlsx", "../../plugins/tieout-plugin-postgres")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if err := smallBench(t, tieout).run(benchmarks()); err != nil {
		t.Error(err)
	}

	for _, lie := range []struct{ benchmark, filter string }{
		{"compare-few", "sed 5d"},
		{"compare-few", `sed '5s/requested,/&1/'`},
		{"compare-ungrouped", `sed '2s/available,/&1/'`},
		{"diff-shuffled", `sed 's/"different_cells": /&1/'`},
		{"diff-shuffled", "cat; head -n 2 out/*differences.csv >cut; cp cut out/*differences.csv"},
		{"diff-folder", `sed 's/"only_in_left": /&1/'`},
		{"match-payables", `sed 's/"left_total": "-/&1/'`},
		{"match-payables", "cat; sed 2d out/*matches.csv >cut; cp cut out/*matches.csv"},
		{"match-payables", "cat; sed 's/^[0-9]*,/1,/' out/*matches.csv >cut; cp cut out/*matches.csv"},
	} {
		liar := filepath.Join(t.TempDir(), "liar")
		if err := os.WriteFile(liar, []byte("#!/bin/sh\n'"+tieout+"' \"$@\" | "+lie.filter+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
		chosen, err := choose([]string{lie.benchmark})
		if err == nil {
			err = smallBench(t, liar).run(chosen)
		}
		if err == nil || !strings.Contains(err.Error(), "wrong answer") {
			t.Errorf("%s through %s: got %v, want a wrong answer", lie.benchmark, lie.filter, err)
		}
	}
}
