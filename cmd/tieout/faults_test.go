//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	diffToFolder    = "tieout diff left.csv right.csv --key id --output-dir out"
	explainToFolder = "tieout explain left.csv right.csv --key id --sum amount --output-dir out"
	compareByID     = "tieout compare --csv -H -g id left.csv right.csv sum amount"
	killed          = -1
)

// withEarlierResults leaves results in out and report.csv, which a failed run must not touch.
func withEarlierResults(t *testing.T) site {
	s := newSite(t)
	s.shell("tieout diff left.csv left.csv --key id --output-dir out").ends(0, "")
	s.write("report.csv", []byte("earlier\n"))
	return s
}

// piped starts a command whose right side is stdin, and returns once tieout is part-way through it.
func (s site) piped(line string) (*process, io.WriteCloser) {
	p := s.shell(strings.Replace(line, "right.csv", "-", 1))
	stdin, err := p.StdinPipe()
	s.check(err)
	s.check(p.Start())
	// This is more than a pipe and tieout's look at the header hold.
	_, rows, _ := bytes.Cut(entries(1), []byte("\n"))
	_, err = stdin.Write(append(entries(1), bytes.Repeat(rows, 8)...))
	s.check(err)
	return p, stdin
}

// stalled starts a diff that stages its tables, and then waits for a reader of its report.
func (s site) stalled() *process {
	fifo := filepath.Join(s.TempDir(), "fifo")
	s.check(syscall.Mkfifo(fifo, 0o600))
	p := s.shell(diffToFolder + " --output " + fifo)
	s.check(p.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if staged, _ := filepath.Glob(s.path("out/.tieout-partial-*/*")); len(staged) > 0 {
			return p
		}
	}
	s.Fatal("nothing was staged")
	return nil
}

func TestFullDisk(t *testing.T) {
	s := withEarlierResults(t)
	defer s.unchanged()()
	s.shell(compareByID+" >/dev/full").ends(1, "no space left")
	s.shell(diffToFolder+" --output /dev/full").ends(1, "no space left")
	// A limit on the size of files fails a write part-way, as a full disk does.
	for _, line := range []string{diffToFolder, compareByID + " --output report.csv"} {
		s.shell("ulimit -f 64; "+line).ends(1, "file too large")
	}
	spilling := s.shell("ulimit -f 64; tieout diff left.csv - --key id --memory 16MB")
	_, rows, _ := bytes.Cut(entries(1), []byte("\n"))
	spilling.Stdin = bytes.NewReader(append(entries(1), bytes.Repeat(rows, 20)...))
	spilling.ends(1, "--temp-dir")
}

func TestReadOnlyOutputFolder(t *testing.T) {
	s := withEarlierResults(t)
	// Root may write anywhere, so it runs a copy of the program as nobody.
	program, err := exec.LookPath("tieout")
	s.check(err)
	s.check(exec.Command("cp", program, s.dir).Run())
	s.check(exec.Command("chmod", "-R", "a+rX", filepath.Dir(s.dir)).Run())
	s.check(os.Chmod(s.path("out"), 0o555))
	t.Cleanup(func() { s.check(os.Chmod(s.path("out"), 0o755)) })

	defer s.unchanged()()
	for _, line := range []string{diffToFolder, diffToFolder + "/new", compareByID + " --output out/report.csv"} {
		p := s.shell(`PATH=$PWD; ` + line)
		if os.Geteuid() == 0 {
			p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		p.ends(1, "permission denied")
	}
}

func TestClosedPipe(t *testing.T) {
	s := newSite(t)
	defer s.unchanged()()
	for _, line := range []string{compareByID, "tieout diff left.csv right.csv --key id --json"} {
		reader, writer, err := os.Pipe()
		s.check(err)
		s.check(reader.Close())
		p := s.shell(line)
		p.Stdout = writer
		p.ends(1, "broken pipe")
		s.check(writer.Close())
	}
}

func TestInterrupt(t *testing.T) {
	s := withEarlierResults(t)
	defer s.unchanged()()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		for _, line := range []string{diffToFolder + " --memory 16MB", explainToFolder, compareByID + " --output report.csv"} {
			reading, _ := s.piped(line)
			s.check(reading.Process.Signal(signal))
			reading.ends(1, "interrupted")
		}
		writing := s.stalled()
		s.check(writing.Process.Signal(signal))
		writing.ends(1, "interrupted")
	}
}

func TestKillAndRunAgain(t *testing.T) {
	s := withEarlierResults(t)
	earlier := s.files()
	p := s.stalled()
	s.check(p.Process.Kill())
	p.ends(killed, "")
	for name, content := range s.files() {
		if !strings.Contains(name, ".tieout-partial-") && content != earlier[name] {
			t.Errorf("the killed run changed %s", name)
		}
	}

	s.shell(diffToFolder).ends(0, "")
	now := s.files()
	if len(now) != len(earlier) {
		t.Errorf("there are %d files after the second run, want %d", len(now), len(earlier))
	}
	if rows := strings.Count(now["out/comparison_differences.csv"], "\n") - 1; rows != entryCount {
		t.Errorf("the second run wrote %d differences, want %d", rows, entryCount)
	}
}

func TestInputTruncatedDuringTheRun(t *testing.T) {
	s := withEarlierResults(t)
	defer s.unchanged()()
	for _, line := range []string{diffToFolder, explainToFolder} {
		p, stdin := s.piped(line)
		s.check(os.Truncate(s.path("left.csv"), 1000))
		s.check(stdin.Close())
		p.ends(1, "left.csv: the file changed")
		s.write("left.csv", entries(0))
	}
}

func TestCutOffGzip(t *testing.T) {
	s := withEarlierResults(t)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(entries(1))
	s.check(err)
	s.check(packer.Close())
	// The cuts are in the header, in the data and in the checksum.
	for _, size := range []int{5, 200, packed.Len() / 2, packed.Len() - 1} {
		s.write("cut.csv.gz", packed.Bytes()[:size])
		unchanged := s.unchanged()
		for _, line := range []string{diffToFolder, explainToFolder, compareByID} {
			s.shell(strings.Replace(line, "right.csv", "cut.csv.gz", 1)).ends(1, "gzip data is cut off")
		}
		unchanged()
	}
}

func TestOutputThatIsAnInput(t *testing.T) {
	s := withEarlierResults(t)
	s.check(os.Symlink("left.csv", s.path("symbolic.csv")))
	s.check(os.Link(s.path("left.csv"), s.path("hard.csv")))
	s.write("profile.toml", []byte("version = 1\n[left]\npath = 'left.csv'\n[right]\npath = 'right.csv'\n[rows]\nkey = ['id']\n"))
	defer s.unchanged()()
	for _, line := range []string{
		compareByID + " --output right.csv",
		compareByID + " --output symbolic.csv",
		diffToFolder + " --output hard.csv",
		explainToFolder + " --output out/../left.csv",
		"tieout diff out/comparison_differences.csv right.csv --output-dir out",
		"tieout diff left.csv - --key id --output right.csv <right.csv",
		"tieout run profile.toml --output profile.toml",
	} {
		s.shell(line).ends(1, "input")
	}
}

func TestRunsSharingAnOutputFolder(t *testing.T) {
	s := newSite(t)
	var runs []*process
	for raise := 1; raise <= 4; raise++ {
		name := fmt.Sprintf("raise%d.csv", raise)
		s.write(name, entries(raise))
		runs = append(runs, s.shell(strings.Replace(diffToFolder, "right.csv", name, 1)))
	}
	for _, p := range runs {
		s.check(p.Start())
	}
	for _, p := range runs {
		p.ends(0, "")
	}

	files := s.files()
	_, winner, _ := strings.Cut(files["out/comparison_summary.json"], `"right": "raise`)
	differences := files["out/comparison_differences.csv"]
	if winner == "" || !strings.Contains(differences, "\n0,amount,amount,0,"+winner[:1]+",") || strings.Count(differences, "\n") != entryCount+1 {
		t.Errorf("the summary is of run %.1q, but the differences start %.300q", winner, differences)
	}
	if left, _ := os.ReadDir(s.path("out")); len(left) != 5 {
		t.Errorf("the folder holds %v, want five files", left)
	}
}
