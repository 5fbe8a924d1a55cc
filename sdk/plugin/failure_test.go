//go:build unix

package plugin_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const diffWords = "diff a.words b.words --key k "

func TestAPluginWrittenFromTheProtocolWorks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.install("plugins", "sound")
	s.run("diff x y --key k --input-format sound --json", 0, `"matched": 1`)
}

func TestABrokenProtocolNamesThePlugin(t *testing.T) {
	for name, want := range map[string]string{
		"malformed": "sent a malformed batch",
		"early":     "ended early",
		"short":     "sent 1 rows but counted 2",
		"confused":  "sent a frame out of turn",
		"future":    "did not start: it speaks another protocol version",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.run("diff x y --key k --input-format "+name, 1, s.install("plugins", name)+" "+want)
		})
	}
}

func TestAPluginThatNeverStartsIsNamed(t *testing.T) {
	s := newSite(t)
	for commands, want := range map[string]string{
		"echo no licence >&2; exit 4": "exit status 4\n    no licence",
		"exit 0":                      "exit status 0",
		"echo hello; sleep 600":       "it printed this in place of a handshake: hello",
		"echo '1|1|unix|gone|grpc'":   "",
	} {
		s.run(diffWords, 1, s.script("plugins", "words", commands), want)
	}
	s.run(diffWords, 1, s.write("plugins/tieout-plugin-words", "not a program")+" did not start")
	if left, err := os.ReadDir(s.path("tmp")); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v %v", left, err)
	}
}

func TestACrashIsNeverAShortResult(t *testing.T) {
	s := newSite(t)
	crashed := s.install("plugins", "words") + " crashed: "
	s.run(diffWords+"--right-option then=panic", 1, crashed+"exit status 2", "panic: boom")
	s.run(diffWords+"--left-option then=exit", 1, crashed+"exit status 0", "last words")
	s.run(diffWords+"--sink bin --sink-option then=panic", 1, crashed)
	s.run(diffWords+"--sink early", 1, s.install("plugins", "early")+" ended early")
}

func TestErrorsAndWarningsCross(t *testing.T) {
	s := newSite(t)
	s.install("plugins", "words")
	s.run(diffWords+"--right-option then=fail", 1, `right b.words: line 7, column "v": bad`)
	s.run(diffWords+"--input-option then=refuse", 77, "left a.words: refused: too big")
	s.run(diffWords+"--left-option then=warn", 0, "warning: left a.words: mind")
	s.run(diffWords+"--left-option then=suspect", 0, "the words look odd", "--left-option then=end")
	s.run(diffWords+"--sink bin --sink-option then=refuse", 77, "too big")
}

func TestCellsMustFitRowsAndRowsTheHeader(t *testing.T) {
	s := newSite(t)
	s.install("plugins", "words")
	s.run(diffWords+"--left-option then=stray", 1, "left a.words", "cells were left outside any row")
	s.write("b.words", "k v\na 1\nb 2 3\n")
	s.run(diffWords, 1, "right b.words", "line 3", "the row has 3 fields but the header has 2")
	s.run("compare -H --input-format words a.words b.words sum v", 1, "the row has 3 fields but the header has 2")
}

func TestAPluginCannotReadTheHostsInput(t *testing.T) {
	s := newSite(t)
	s.install("plugins", "words")
	s.stdin = "k v\na 1\n"
	s.run(diffWords+"--input-option then=steal", 0)
	s.run("diff a.words - --key k --right-format words --input-option then=steal --json", 0, `"total_right_rows": 1`)

	// Nor is the plugin's own /dev/stdin the host's.
	cmd := s.command("diff a.words /dev/stdin --key k --right-format wordfile --json")
	file, err := os.Open(s.path("b.words"))
	s.must(err)
	cmd.Stdin = file
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), `"total_right_rows": 3`) {
		t.Errorf("%v\n%s", err, output)
	}
	s.must(file.Close())
}

func TestNoPluginOutlivesItsHost(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "interrupted": syscall.SIGINT, "starting": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			switch {
			case name != "starting":
				// As a grandchild, the plugin has only its lifeline to go by.
				s.script("plugins", "words", s.install("real", "words")+"; exit")
			case runtime.GOOS == "linux":
				s.script("plugins", "words", "echo $$ > hanging; exec sleep 600")
			default:
				t.Skip("only Linux can end a plugin that has yet to call Serve")
			}
			// The pipe reaches its end when the last process that inherited it is gone.
			alive, held, err := os.Pipe()
			s.must(err)
			cmd := s.command(diffWords + "--left-option then=hang")
			cmd.ExtraFiles = []*os.File{nil, held} // the host gives its plugin another descriptor 3
			s.must(cmd.Start())
			s.must(held.Close())
			pid := s.awaitHanging()
			s.must(cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("the host reported success")
			}
			s.must(alive.SetReadDeadline(time.Now().Add(time.Minute)))
			if _, err := alive.Read(make([]byte, 1)); err != io.EOF {
				t.Error("the plugin lives on:", err, syscall.Kill(pid, syscall.SIGKILL))
			}
			s.must(alive.Close())
		})
	}
}

func (s *site) awaitHanging() (pid int) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(s.dir, "hanging"))
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			return pid
		}
	}
	s.Fatal("the plugin never got as far as hanging")
	return 0
}

func TestSecretsAreNeverShown(t *testing.T) {
	s := newSite(t)
	s.install("plugins", "words")
	const diff = `diff vault://ann:zebra%2F1@db/x vault://db/x?password=zebra2 --key k --log-level trace --input-option token=zebra"3\ `
	for flags, status := range map[string]int{
		"--json": 0, "--output-format html": 0, "--output-format markdown": 0, "--output-format junit": 0,
		"--input-option then=warn --json": 0, "--input-option then=warn --output-format html": 0,
		"--input-option then=fail": 1, "--input-option then=panic": 1, "--input-option then=exit": 1,
		"--sink bin --sink-option token=zebra4 --json":                  0,
		"--sink bin --sink-option token=zebra4 --sink-option then=fail": 1,
	} {
		if output := s.run(diff+flags, status, "using vault://", "xxxxx"); strings.Contains(output, "zebra") {
			t.Errorf("with %s:\n%s", flags, output)
		}
	}
	if output := s.run(diffWords+"--left-option tokn=zebra", 1, `did you mean "token"?`); strings.Contains(output, "zebra") {
		t.Error(output)
	}
}
