// Package spark carries out a plan on a cluster, as stages that Spark schedules. It moves opaque
// records between tieout processes and knows nothing of what they compute.
package spark

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/job"
)

//go:embed driver.py
var driver []byte

// The stages, in order. Probe and Split run once for each task, Chain once in all, and Reduce once
// for each bucket, on the frames that Split wrote for it.
const (
	Probe  = "probe"
	Chain  = "chain"
	Split  = "split"
	Reduce = "reduce"
)

// A Submission is a job as a scheduler sees it.
type Submission struct {
	job.Spark
	// Manifest starts every stage's standard input. It may hold secrets, so it stays out of Folder.
	Manifest       []byte
	Folder         Folder
	Tasks, Buckets int
	// TaskBytes is the memory budget of one task.
	TaskBytes int64
	Plugins   []string // executables that the tasks need
}

// A Submitter is the path of spark-submit.
type Submitter string

// FindSpark looks on PATH and then under SPARK_HOME.
func FindSpark() (Submitter, error) {
	program, err := exec.LookPath("spark-submit")
	if home := os.Getenv("SPARK_HOME"); err != nil && home != "" {
		program, err = exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	}
	if err != nil {
		return "", errors.New("--spark needs spark-submit, which is neither on PATH nor under SPARK_HOME; " +
			"install Apache Spark (for one machine: conda install -c conda-forge pyspark openjdk), or leave out --spark to run here")
	}
	return Submitter(program), nil
}

// Submit runs all the stages of a job.
func (program Submitter) Submit(ctx context.Context, s *Submission) (err error) {
	private, err := os.MkdirTemp("", "tieout-submit-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(private)) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The driver finds the other two beside itself.
	script, manifest, failure := filepath.Join(private, "driver.py"), filepath.Join(private, "manifest"), filepath.Join(private, "failure")
	if err := errors.Join(os.WriteFile(script, driver, 0o600), os.WriteFile(manifest, s.Manifest, 0o600)); err != nil {
		return err
	}
	args := []string{"--master", s.Master, "--deploy-mode", "client"}
	for _, setting := range append([]string{"spark.app.name=tieout", "spark.ui.showConsoleProgress=false"}, s.Conf...) {
		args = append(args, "--conf", setting)
	}
	args = append(args, script, strconv.Itoa(os.Getpid()), string(s.Folder), strconv.Itoa(s.Tasks), strconv.Itoa(s.Buckets), self)

	log := &sparkLog{logger: hclog.FromContext(ctx).Named("spark")}
	cmd := exec.CommandContext(ctx, string(program), append(args, s.Plugins...)...)
	cmd.Env = append(os.Environ(), fmt.Sprint("TIEOUT_TASK_MIB=", s.TaskBytes>>20))
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, 15*time.Second
	if runtime.GOOS != "windows" {
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // lets Spark stop its executors
	}
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		reason := log.tail()
		if stated, readErr := os.ReadFile(failure); readErr == nil {
			reason = string(stated)
		}
		return fmt.Errorf("the Spark job failed (%w; --log-level debug shows its log): %s", err, strings.TrimSpace(reason))
	}
	return nil
}

// A sparkLog passes Spark's output to the logger and remembers the lines likeliest to explain a failure.
type sparkLog struct {
	logger  hclog.Logger
	partial string
	last    []string
}

func (l *sparkLog) Write(p []byte) (int, error) {
	const keptLines, lineBytes = 4, 4 << 10
	lines := strings.Split(l.partial+string(p), "\n")
	l.partial = lines[len(lines)-1]
	l.partial = l.partial[:min(len(l.partial), lineBytes)]
	for _, line := range lines[:len(lines)-1] {
		l.logger.Debug(line)
		if line != "" && line[0] != '\t' && !strings.Contains(line, " INFO ") {
			l.last = append(l.last[max(len(l.last)+1-keptLines, 0):], line)
		}
	}
	return len(p), nil
}

func (l *sparkLog) tail() string { return strings.Join(append(l.last, l.partial), "; ") }
