package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// peakWithChildren runs a command, and samples the resident megabytes of it and its children
// together. Sampling takes CPU, so such a run is not one to time.
func peakWithChildren(command []string) (peak float64, err error) {
	var stderr strings.Builder
	tool := exec.Command(command[0], command[1:]...)
	tool.Stderr = &stderr
	if err := tool.Start(); err != nil {
		return 0, err
	}
	done := make(chan error)
	go func() { done <- tool.Wait() }()
	for {
		size, err := residentWithChildren(tool.Process.Pid)
		if err != nil {
			return 0, errors.Join(err, <-done)
		}
		peak = max(peak, size)
		select {
		case err := <-done:
			if err != nil {
				return 0, fmt.Errorf("%s: %w: %s", command[0], err, &stderr)
			}
			return peak, nil
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func residentWithChildren(root int) (megabytes float64, err error) {
	processes, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss=").Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	for line := range strings.Lines(string(processes)) {
		var pid, parent, kilobytes int
		if _, err := fmt.Sscan(line, &pid, &parent, &kilobytes); err != nil {
			return 0, fmt.Errorf("ps printed %q: %w", line, err)
		}
		if pid == root || parent == root {
			megabytes += float64(kilobytes) / (1 << 10)
		}
	}
	return megabytes, nil
}
