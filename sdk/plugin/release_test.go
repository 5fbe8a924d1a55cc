//go:build unix

package plugin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// release is the commit of the first release of protocol version 1.
const release = "878fbec"

// TestTheFirstReleaseWorksWithThisOne pairs each host with the other's Parquet plugin, which reads
// nulls and numbers and is a sink.
func TestTheFirstReleaseWorksWithThisOne(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	s := newSite(t)
	s.must(err)
	run := func(dir, command string) error {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", command)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "SITE="+s.dir)
		cmd.Stderr = t.Output()
		return cmd.Run()
	}
	if run(root, `git archive -o "$SITE/release.tar" `+release) != nil {
		t.Skip("this checkout's history lacks commit " + release)
	}
	const plugin = "./plugins/tieout-plugin-parquet"
	s.must(run(filepath.Dir(s.path("release/go.mod")), `tar -xf ../release.tar
		go build -trimpath -o "$SITE/old-host/" ./cmd/tieout
		go build -trimpath -o "$SITE/old-plugin/" `+plugin))
	s.must(run(root, `go build -o "$SITE/new-plugin/" `+plugin))
	for _, name := range []string{"types.csv", "types-snappy.parquet"} {
		content, err := os.ReadFile(filepath.Join(root, plugin, "testdata", name))
		s.must(err)
		s.write(name, string(content))
	}
	s.write("none.csv", "id\n")
	for host, plugins := range map[string]string{"bin/tieout": "old-plugin", "old-host/tieout": "new-plugin"} {
		s.host, s.env = host, append(s.env, "TIEOUT_PLUGIN_PATH="+s.path(plugins))
		s.run("diff types.csv types-snappy.parquet --key id --exit-code --json", 0, `"matched": 3`)
		s.run("diff types-snappy.parquet types-snappy.parquet --key id --exit-code --json", 0, `"matched": 3`)
		s.run("compare --input-format parquet types-snappy.parquet types-snappy.parquet sum id", 0, "\t6\t6\t0\t")
		s.run("diff types-snappy.parquet none.csv --key id --sink parquet --sink-option path=out", 0)
		s.run("diff out/only_in_left.parquet out/only_in_left.parquet --json", 0, `"matched": 3`)
		s.must(os.RemoveAll(s.path("out")))
	}
}
