package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// duckDBOutOfMemory is a result of a race under a budget, not a fault of the benchmark.
const duckDBOutOfMemory = "Out of Memory Error"

const raceHeader = `| Case | tieout s | CPU s | MB | Fastest peer | s | CPU s | MB | Ratio |
| --- | --: | --: | --: | --- | --: | --: | --: | --: |`

// race runs a summary or a diff against every peer that can do it.
func (b *bench) race(c benchmark) (string, error) {
	t, tieout, err := b.enter(c.job)
	if err != nil {
		return "", err
	}
	peers, err := b.peersFor(t)
	if err != nil {
		return "", err
	}
	return b.raceEntrants(tieout, peers, t.memory)
}

// raceEntrants runs tieout and the peers in turns, and returns the cells of a row under raceHeader.
// A peer that fails drops out, and its error comes with the row.
func (b *bench) raceEntrants(tieout *entrant, peers []*entrant, memory string) (string, error) {
	for _, peer := range peers {
		if b.verbose {
			fmt.Println("  $", peer.commandLine())
		}
	}
	var failures error
	for round := range b.rounds {
		if err := tieout.run(); err != nil {
			return "", err
		}
		for _, peer := range slices.Clone(peers) {
			// Running a peer that is this far behind again cannot change the ratio.
			if round > 0 && peer.best().Wall > 2*fastest(peers).best().Wall {
				continue
			}
			err := peer.run()
			if err == nil {
				continue
			}
			peers = slices.DeleteFunc(peers, func(e *entrant) bool { return e == peer })
			if memory != "" && strings.Contains(err.Error(), duckDBOutOfMemory) {
				fmt.Printf("  %-12s ran out of its %s\n", peer.name, memory)
			} else {
				failures = errors.Join(failures, err)
			}
		}
	}
	fmt.Println(tieout)
	if len(peers) == 0 {
		return cells(tieout.best()) + " | none | | | |", failures
	}
	for _, peer := range peers {
		fmt.Println(peer)
	}
	rival := fastest(peers)
	ratio := rival.best().Wall.Seconds() / tieout.best().Wall.Seconds()
	fmt.Printf("  %.2fx the fastest peer (%s)\n", ratio, rival.name)
	return fmt.Sprintf("%s | %s | %s | %.1f", cells(tieout.best()), rival.name, cells(rival.best()), ratio), failures
}

// enter prepares a job and shows tieout's command for it.
func (b *bench) enter(j job) (task, *entrant, error) {
	t, err := b.prepare(j)
	if err != nil {
		return t, nil, err
	}
	e, err := t.tieout(b.tieout)
	if err == nil {
		fmt.Println("  $", e.commandLine())
	}
	return t, e, err
}

func (b *bench) peersFor(t task) (peers []*entrant, err error) {
	if b.alone {
		return nil, nil
	}
	if duckdb := b.duckdb().path; duckdb != "" {
		peers = t.duckdb(duckdb)
	}
	if python := b.polars().path; python != "" {
		polars, err := t.polars(python)
		if err != nil {
			return nil, err
		}
		peers = append(peers, polars)
	}
	return peers, nil
}

func fastest(entrants []*entrant) *entrant {
	return slices.MinFunc(entrants, func(a, b *entrant) int { return cmp.Compare(a.best().Wall, b.best().Wall) })
}

func cells(t timing) string {
	return fmt.Sprintf("%.3f | %.2f | %.0f", t.Wall.Seconds(), t.CPU.Seconds(), t.PeakMB)
}
