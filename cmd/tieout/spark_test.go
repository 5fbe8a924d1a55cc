//go:build spark

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestSpark needs Linux, and spark-submit on PATH or under SPARK_HOME.
func TestSpark(t *testing.T) {
	bin := t.TempDir()
	if said, err := exec.Command("go", "build", "-o", bin, ".", root+"/plugins/tieout-plugin-sqlite").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	rng, saved := rand.New(rand.NewPCG(1, 2)), spelling{separator: ","}
	sides := randomLedgers(rng, 20000, true)
	files := map[string][]byte{"left.csv": saved.text(rng, sides[0]), "right.csv": saved.text(rng, sides[1]), "profile.toml": []byte(ledgerProfile)}
	sides[1][9000][3], sides[1][15000][3] = "twelve", `"open`
	files["bad.csv"] = saved.text(rng, sides[1])

	const twoExecutors = "local-cluster[2,1,1024]"
	on := func(master string, settings ...string) []string {
		flags := []string{"--spark", master}
		for _, setting := range append(settings, "spark.ui.enabled=false") {
			flags = append(flags, "--spark-conf", setting)
		}
		return flags
	}
	try := func(name string, test func(*trial)) {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, filepath.Join(bin, "tieout"), files)
			tr.env = append(tr.env, "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_DIRS="+tr.temp)
			tr.env = append(tr.env, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1") // Java starts sooner
			test(tr)
		})
	}

	for _, line := range []string{
		"compare --csv -H --format=%a left.csv right.csv -g region rank 1 sum amount sstdev amount median amount",
		"diff left.csv right.csv --key id --sample-size 5000 --rule amount:tolerance=0.005 --output-dir out",
		"explain left.csv right.csv --key id --sum amount --by region --output-dir out",
	} {
		try(strings.Fields(line)[0], func(t *trial) { t.expect(t.agree(line, on(twoExecutors)...), "0", "") })
	}
	try("match", func(t *trial) {
		args := strings.Fields("match left.csv right.csv --by region --where weight>1 --output-dir out")
		local := t.run(args...)
		t.expect(local, "0", "")
		t.same(args, t.run(append(args, on(twoExecutors)...)...).tables(), local.tables())
	})
	try("run", func(t *trial) { t.expect(t.agree("run profile.toml", on(twoExecutors)...), "3", "") })

	try("bad record", func(t *trial) {
		t.expect(t.agree("compare --csv -H left.csv bad.csv -g region sum amount", on(twoExecutors)...), "1", "record 9002")
	})

	try("sources", func(t *trial) {
		t.expect(t.run(strings.Fields("diff left.csv right.csv --key id --sink sqlite --sink-option path=found.db")...), "0", "")
		trimmed := t.run(strings.Fields("diff left.csv right.csv --key id --trim --output-dir out")...)
		check(os.WriteFile(filepath.Join(t.dir, "found.csv.gz"), gzipped([]byte(trimmed["comparison_only_in_right.csv"])), 0o666))
		t.expect(t.agree("diff found.db found.csv.gz --left-option table=only_in_right --exit-code --output-dir out", on(twoExecutors)...), "3", "")
	})

	try("lost executor", func(t *trial) {
		events := t.TempDir()
		job := t.startUntil("reduce-*", append([]string{"run", "profile.toml"}, on(twoExecutors, "spark.tieout.buckets=24",
			"spark.eventLog.enabled=true", "spark.eventLog.dir="+events, "spark.eventLog.compress=false", "spark.eventLog.rolling.enabled=false")...))
		family := descendants(job.Process.Pid)
		executor := family[slices.IndexFunc(family, func(pid int) bool { return bytes.Contains(about(pid, "cmdline"), []byte("ExecutorBackend")) })]
		check(syscall.Kill(executor, syscall.SIGKILL))
		_ = job.Wait() // the status is compared
		t.same(job.Args, t.collect(job), t.run("run", "profile.toml"))
		if log := must(os.ReadFile(must(filepath.Glob(events + "/app-*"))[0])); !bytes.Contains(log, []byte("ExecutorLostFailure")) {
			t.Error("no task was lost with the executor")
		}
	})

	for signal, status := range map[syscall.Signal]string{syscall.SIGINT: "1", syscall.SIGTERM: "1", syscall.SIGKILL: "-1"} {
		try(signal.String(), func(t *trial) {
			// There are tasks enough that the job would outlast the wait for its processes.
			job := t.startUntil("probe-*", append([]string{"run", "profile.toml"}, on(twoExecutors, "spark.tieout.rangeBytes=500")...))
			family := descendants(job.Process.Pid)
			if signal == syscall.SIGINT {
				check(syscall.Kill(-job.Process.Pid, signal)) // Ctrl-C goes to the job's whole group
			} else {
				check(job.Process.Signal(signal))
			}
			_ = job.Wait() // the status is compared
			t.await("Spark's processes to end", time.Minute, func() bool {
				return !slices.ContainsFunc(family, func(pid int) bool { return len(about(pid, "cmdline")) > 0 })
			})
			if got := t.collect(job); got["status"] != status || got["stdout"] != "" || len(got) > 3 {
				t.Errorf("got %.300q", got)
			}
		})
	}

	try("lost input", func(t *trial) {
		job := t.startUntil("probe-*", append([]string{"run", "profile.toml"}, on("local[2]", "spark.tieout.rangeBytes=20000")...))
		check(os.Rename(filepath.Join(t.dir, "right.csv"), filepath.Join(t.dir, "moved.csv")))
		_ = job.Wait() // the status is compared
		t.expect(t.collect(job), "1", "every executor must be able to reach the inputs")
	})
}

// startUntil starts a job, and returns once its work folder holds such a file.
func (t *trial) startUntil(pattern string, args []string) *exec.Cmd {
	job := t.command(args...)
	job.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(job.Start())
	t.Cleanup(func() { _ = job.Process.Signal(os.Interrupt) }) // it has ended unless the test failed
	time.Sleep(time.Second)
	t.await(pattern, 5*time.Minute, func() bool {
		if len(about(job.Process.Pid, "cmdline")) == 0 {
			t.Fatalf("the job ended early: %v: %s", job.Wait(), job.Stderr)
		}
		return len(must(filepath.Glob(filepath.Join(t.temp, "tieout-work-*", pattern)))) > 0
	})
	return job
}

func (t *trial) await(what string, patience time.Duration, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// about reads one of a process's files. Its cmdline is empty once it has ended.
func about(pid int, file string) []byte {
	content, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), file))
	return content
}

func descendants(ancestor int) (family []int) {
	for _, entry := range must(os.ReadDir("/proc")) {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && bytes.Contains(about(pid, "status"), []byte("\nPPid:\t"+strconv.Itoa(ancestor)+"\n")) {
			family = append(append(family, pid), descendants(pid)...)
		}
	}
	return family
}
