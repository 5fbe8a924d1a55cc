package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// stopwatchVariable makes this program time the command in its arguments. Linux counts a parent's
// peak memory toward its child's, so a fresh, small process has to start each tool.
const stopwatchVariable = "TIEOUT_BENCH_STOPWATCH"

type timing struct {
	Wall, CPU time.Duration
	PeakMB    float64
}

// timed runs a command in a folder, leaving its output in a file there named stdout.
func timed(folder string, command []string) (t timing, err error) {
	self, err := os.Executable()
	if err != nil {
		return t, err
	}
	var stderr bytes.Buffer
	watch := exec.Command(self, command...)
	watch.Dir, watch.Env, watch.Stderr = folder, append(os.Environ(), stopwatchVariable+"=1", "LC_ALL=C.UTF-8"), &stderr
	report, err := watch.Output()
	if err != nil {
		return t, errors.New(string(bytes.TrimSpace(stderr.Bytes())))
	}
	err = json.Unmarshal(report, &t)
	return t, err
}

func stopwatch(command []string) error {
	stdout, err := os.Create("stdout")
	if err != nil {
		return err
	}
	tool := exec.Command(command[0], command[1:]...)
	tool.Stdout, tool.Stderr = stdout, os.Stderr
	start := time.Now()
	err = tool.Run()
	wall := time.Since(start)
	if err := errors.Join(err, stdout.Close()); err != nil {
		return fmt.Errorf("%s: %w", command[0], err)
	}
	state := tool.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // which counts bytes, not kilobytes
		peak /= 1 << 10
	}
	return json.NewEncoder(os.Stdout).Encode(timing{wall, state.UserTime() + state.SystemTime(), peak})
}
