// Command bench races tieout against DuckDB and Polars on generated data, and checks every answer.
// docs/performance.md has the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A bench is the settings of one run.
type bench struct {
	tieout, cache  string
	duckdb, polars func() peer
	rounds         int
	scale          float64
	alone, verbose bool
}

func main() {
	run := start
	if os.Getenv(stopwatchVariable) != "" {
		run = stopwatch
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func start(args []string) error {
	userCache, _ := os.UserCacheDir() // without one, the cache is in the working directory
	var b bench
	flags := flag.NewFlagSet("bench [flags] [main|cliffs|datasets|growth|CASE|PATTERN]...", flag.ExitOnError)
	flags.StringVar(&b.tieout, "tieout", "bin/tieout", "the program to time")
	flags.StringVar(&b.cache, "cache", filepath.Join(userCache, "tieout-bench"), "the folder that keeps the data")
	flags.IntVar(&b.rounds, "rounds", 3, "runs of each tool")
	flags.Float64Var(&b.scale, "scale", 1, "multiply the rows by this")
	flags.BoolVar(&b.alone, "alone", false, "time tieout without the peers")
	flags.BoolVar(&b.verbose, "v", false, "show the peers' commands too")
	peers := flags.String("peers", os.Getenv("TIEOUT_PEERS"), "the folder of the peers (default: peers, in the cache)")
	err := flags.Parse(args)
	*peers = cmp.Or(*peers, filepath.Join(b.cache, "peers"))
	// The tools run in folders of their own.
	for _, name := range []*string{&b.tieout, &b.cache, peers} {
		if err == nil {
			*name, err = filepath.Abs(*name)
		}
	}
	if b.rounds < 1 {
		err = errors.New("-rounds must be at least 1")
	}
	chosen, unknown := choose(flags.Args())
	if err := errors.Join(err, unknown, os.MkdirAll(b.cache, 0o777)); err != nil {
		return err
	}
	b.duckdb = sync.OnceValue(func() peer { return findDuckDB(*peers) })
	b.polars = sync.OnceValue(func() peer { return findPolars(*peers) })
	return b.run(chosen)
}

// choose returns the benchmarks whose name or group fits a pattern, or all if there is none.
func choose(patterns []string) (chosen []benchmark, err error) {
	if len(patterns) == 0 {
		return benchmarks(), nil
	}
	for _, pattern := range patterns {
		var names []string
		fitting := slices.DeleteFunc(benchmarks(), func(c benchmark) bool {
			names = append(names, c.name)
			fits, _ := path.Match(pattern, c.name)
			return !fits && pattern != c.group
		})
		if len(fitting) == 0 {
			return nil, fmt.Errorf("no case fits %q; the cases are %s", pattern, strings.Join(names, ", "))
		}
		chosen = append(chosen, fitting...)
	}
	return chosen, nil
}

// run measures each benchmark, and ends with the results as Markdown tables.
func (b *bench) run(chosen []benchmark) (failures error) {
	fmt.Printf("%d CPUs, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if !b.alone {
		fmt.Printf("DuckDB %s, Polars %s\n", cmp.Or(b.duckdb().version, "is missing"), cmp.Or(b.polars().version, "is missing"))
	}
	var tables strings.Builder
	group := ""
	for _, c := range chosen {
		fmt.Printf("\n%s\n", c.name)
		// Fewer rows could leave a group with one, which has no standard deviation.
		c.job.rows = max(int(float64(c.job.rows)*b.scale), min(c.job.rows, 2000))
		row, err := c.measure(b, c)
		if err != nil {
			fmt.Printf("  %v\n", err)
		}
		if err != nil && !errors.Is(err, errSkipped) {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.name, err))
		}
		if c.group != group {
			header := raceHeader
			if group = c.group; group == "datasets" || group == "growth" {
				header = resultHeader
			}
			tables.WriteString("\n" + header + "\n")
		}
		tables.WriteString("| " + c.name + " | " + cmp.Or(row, "no result") + " |\n")
	}
	fmt.Print(tables.String())
	return failures
}
