//go:build unix

package plugin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host"
	"github.com/tieout/tieout/ops"
	"github.com/tieout/tieout/sdk/plugin"
)

// TestMain lets this binary play the host or a plugin, according to the name it is run under.
func TestMain(m *testing.M) {
	switch name, isPlugin := strings.CutPrefix(filepath.Base(os.Args[0]), "tieout-plugin-"); {
	case name == "tieout":
		os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins()))
	case name == "counter":
		plugin.Serve(counterPlugin())
	case name == "words":
		plugin.Serve(wordsPlugin())
	case isPlugin:
		serveForeign(name)
	default:
		m.Run()
	}
}

// A site is a working directory with a host, and with a folder "plugins" on its plugin path.
type site struct {
	testing.TB
	dir   string
	host  string
	env   []string
	stdin string
}

func newSite(t testing.TB) *site {
	s := &site{TB: t, dir: t.TempDir(), host: "bin/tieout"}
	s.env = []string{"TIEOUT_PLUGIN_PATH=" + s.path("plugins"), "PATH=" + s.path("path"), "TMPDIR=" + s.path("tmp")}
	s.must(os.Mkdir(s.path("tmp"), 0o700))
	s.link(s.host)
	s.write("a.words", "k v\na 1\nb 2\n")
	s.write("b.words", "k v\na 1\nb 3\nc 4\n")
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// path returns where a file of the site goes, and makes its folder.
func (s *site) path(name string) string {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (s *site) write(name, content string) string {
	s.must(os.WriteFile(s.path(name), []byte(content), 0o700))
	return s.path(name)
}

func (s *site) link(name string) string {
	self, err := os.Executable()
	s.must(err)
	// Not a symbolic link, or the host would look for plugins beside the original.
	if os.Link(self, s.path(name)) != nil {
		content, err := os.ReadFile(self)
		s.must(err)
		s.write(name, string(content))
	}
	return s.path(name)
}

func (s *site) install(folder, name string) string { return s.link(folder + "/tieout-plugin-" + name) }

func (s *site) script(folder, name, commands string) string {
	return s.write(folder+"/tieout-plugin-"+name, "#!/bin/sh\nPATH='"+os.Getenv("PATH")+"'\n"+commands+"\n")
}

func (s *site) command(args string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), s.path(s.host), strings.Fields(args)...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.dir, s.env, strings.NewReader(s.stdin)
	return cmd
}

// run checks the host's status and that its output has each wanted text. A failure must leave
// stdout empty.
func (s *site) run(args string, status int, want ...string) (output string) {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	output = stdout.String() + stderr.String()
	if cmd.ProcessState.ExitCode() != status {
		s.Errorf("tieout %s: %v, want status %d\n%s", args, err, status, output)
	}
	if status != 0 && stdout.Len() > 0 && !strings.HasPrefix(args, "plugins") {
		s.Errorf("tieout %s failed but printed\n%s", args, stdout.String())
	}
	for _, text := range want {
		if !strings.Contains(output, text) {
			s.Errorf("tieout %s did not say %q\n%s", args, text, output)
		}
	}
	return output
}
