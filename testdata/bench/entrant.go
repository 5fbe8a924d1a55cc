package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// An entrant is one tool's way to do a task.
type entrant struct {
	name, note string
	command    []string
	// check looks at what a run left in its folder.
	check   func(folder string) error
	timings []timing // fastest first
}

func (e *entrant) best() timing { return e.timings[0] }

// run times the command once, in a fresh folder, and checks its answer.
func (e *entrant) run() (err error) {
	folder, err := os.MkdirTemp("", "tieout-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	t, err := timed(folder, e.command)
	if err != nil {
		return fmt.Errorf("%s failed: %w", e.name, err)
	}
	if err := e.check(folder); err != nil {
		return fmt.Errorf("%s gave a wrong answer: %w", e.name, err)
	}
	e.timings = append(e.timings, t)
	slices.SortFunc(e.timings, func(a, b timing) int { return cmp.Compare(a.Wall, b.Wall) })
	return nil
}

// commandLine can be pasted into a shell.
func (e *entrant) commandLine() string {
	plain := regexp.MustCompile(`^[\w./:,=+-]+$`)
	words := slices.Clone(e.command)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (e *entrant) String() string {
	t := e.best()
	line := fmt.Sprintf("  %-12s %8.3f s %7.2f s CPU %6.0f MB  best of %d  %s", e.name, t.Wall.Seconds(), t.CPU.Seconds(), t.PeakMB, len(e.timings), e.note)
	return strings.TrimRight(line, " ")
}
