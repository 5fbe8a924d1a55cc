package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

const stagePrefix = ".tieout-partial-"

// A trial is a run whose every document holds its label, and whose steps can be made to fail.
type trial struct {
	label   string
	outputs []job.Output
	// during is called in each step, which is a table's name, "json" or "sink".
	during func(step string) error
	stdout bytes.Buffer
}

func into(dir, label string) *trial {
	return &trial{label: label, outputs: []job.Output{{Format: "json"}, {Directory: dir}, {Sink: "store"}}}
}

func (r *trial) step(name string) error {
	if r.during == nil {
		return nil
	}
	return r.during(name)
}

func (r *trial) prepare(ctx context.Context) (*Plan, error) {
	render := func(_ context.Context, w io.Writer, out *sdk.Output) error {
		if _, err := io.WriteString(w, r.label); err != nil {
			return err
		}
		if table := out.Options["table"]; table != "" {
			return r.step(table)
		}
		return r.step("json")
	}
	reg := registry.New(sdk.Extension{
		Renderers: []sdk.Renderer{
			{Name: "json", Render: render},
			{Name: "csv", Render: render, Options: []sdk.Option{{Name: "table"}, {Name: "header"}, {Name: "line-ending"}, {Name: "quote-empty"}}},
		},
		Sinks: []sdk.Sink{{
			Name: "store", Options: []sdk.Option{{Name: "path", Path: true}},
			Deliver: func(context.Context, *sdk.Delivery) error { return r.step("sink") },
		}},
	})
	return Prepare(ctx, &job.Job{
		Command: job.Diff, Rows: &job.Rows{}, Outputs: r.outputs, Protected: []string{"profile.toml"},
		Sources: [2]job.Source{{Location: "left.csv"}, {Location: "right.csv"}},
	}, reg, &r.stdout)
}

func (r *trial) run(ctx context.Context) error {
	plan, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	out := &sdk.Output{}
	for _, name := range rowTables() {
		out.Tables = append(out.Tables, sdk.Table{Name: name})
	}
	return plan.Deliver(ctx, out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
}

// tree maps everything under the working directory to its content, or else its type.
func tree(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		content := []byte(entry.Type().String())
		if entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		found[filepath.ToSlash(path)] = string(content)
		return err
	}))
	return found
}

func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	if got := tree(t); !maps.Equal(got, want) {
		t.Fatalf("the folder holds\n%q, want\n%q", got, want)
	}
}

// resultSet is the tree that a trial leaves in the folder out.
func resultSet(label string) map[string]string {
	want := map[string]string{".": fs.ModeDir.String(), "out": fs.ModeDir.String(), "out/summary.json": label}
	for _, name := range rowTables() {
		want["out/"+name+".csv"] = label
	}
	return want
}

func TestSecondRunReplacesTheSet(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, label := range []string{"first", "second"} {
		r := into("out", label)
		must(t, r.run(t.Context()))
		wantTree(t, resultSet(label))
		if r.stdout.String() != label {
			t.Errorf("stdout is %q, want %q", &r.stdout, label)
		}
	}
}

func TestFailureChangesNothing(t *testing.T) {
	for _, step := range []string{"only_in_left", "duplicate_keys", "json", "sink"} {
		for _, dir := range []string{"out", "out/new/deeper"} {
			for _, fault := range []error{syscall.ENOSPC, context.Canceled} {
				t.Run(fmt.Sprint(step, ",", dir, ",", fault), func(t *testing.T) {
					t.Chdir(t.TempDir())
					must(t, into("out", "earlier").run(t.Context()))
					ctx, interrupt := context.WithCancel(t.Context())
					defer interrupt()
					r := into(dir, "later")
					r.during = func(now string) error {
						if now == step && fault == syscall.ENOSPC {
							return fault
						}
						if now == step {
							interrupt()
						}
						return nil
					}
					if err := r.run(ctx); !errors.Is(err, fault) || strings.Contains(err.Error(), stagePrefix) {
						t.Errorf("got %v, want %v", err, fault)
					}
					if r.stdout.Len() > 0 {
						t.Errorf("stdout is %q after a failure", &r.stdout)
					}
					wantTree(t, resultSet("earlier"))
				})
			}
		}
	}
}

func TestFailedCommitIsUndone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, into("out", "earlier").run(t.Context()))
	r := into("out", "later")
	r.during = func(step string) error {
		if step != "sink" {
			return nil
		}
		staged, _ := filepath.Glob(filepath.Join("out", stagePrefix+"*", "*.partial"))
		return os.Remove(slices.Max(staged)) // the summary, whose rename is the last
	}
	if err := r.run(t.Context()); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "summary.json") {
		t.Errorf("got %v, want a failure to rename summary.json", err)
	}
	wantTree(t, resultSet("earlier"))
}

func TestFolderThatAppearsIsNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	r := into("out", "later")
	r.during = func(step string) error {
		if step == "sink" {
			write(t, "out/differences.csv/precious", "kept")
		}
		return nil
	}
	if err := r.run(t.Context()); err == nil || tree(t)["out/differences.csv/precious"] != "kept" {
		t.Errorf("got %v and %q", err, tree(t))
	}
}

func TestRunsSharingAFolderLeaveOneSet(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 20 {
		const runs = 4
		var staged, done sync.WaitGroup
		staged.Add(runs)
		for i := range runs {
			r := into("out", fmt.Sprint("run ", i))
			r.during = func(step string) error {
				if step == "sink" {
					staged.Done()
					staged.Wait()
				}
				return nil
			}
			done.Go(func() {
				if err := r.run(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		done.Wait()
		wantTree(t, resultSet(tree(t)["out/summary.json"]))
	}
}

func TestPrepareRefusesAndTouchesNothing(t *testing.T) {
	report := func(path string) job.Output { return job.Output{Format: "json", Path: path} }
	store := func(path string) job.Output {
		return job.Output{Sink: "store", Options: map[string]string{"path": path}}
	}
	t.Chdir(t.TempDir())
	for _, name := range []string{"left.csv", "right.csv", "profile.toml", "old/report"} {
		write(t, name, name)
	}
	must(t, os.Link("right.csv", "old/differences.csv"))
	must(t, os.Link("old/report", "twin"))
	before := tree(t)
	for want, outputs := range map[string][]job.Output{
		"cannot write left.csv: it is the same file as the left input":  {report("left.csv")},
		"differences.csv: it is the same file as the right input":       {{Directory: "old"}},
		"an input of this run (profile.toml)":                           {report("old/../profile.toml")},
		"sink store: cannot write ./right.csv":                          {store("./right.csv")},
		"summary.json: it is the same file as another output":           {report("./new/summary.json"), {Directory: "new"}},
		"cannot write twin: it is the same file as another output":      {report("old/report"), report("twin")},
		"sink store: cannot write both: it is the same file as another": {report("both"), store("both")},
		"cannot write old: it is a folder":                              {report("old")},
		"cannot write missing/: it is a folder":                         {report("missing/")},
		"cannot write " + filepath.Join("left.csv", "only_in_left.csv"): {{Directory: "left.csv"}},
		`"nonesuch"`: {{Format: "nonesuch"}},
	} {
		if _, err := (&trial{outputs: outputs}).prepare(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := into("new/deeper", "").prepare(t.Context())
	must(t, err)
	wantTree(t, before)
}

func TestTableNamesCannotLeaveTheFolder(t *testing.T) {
	files := folder{job.Output{Directory: "./out/", Prefix: "p_"}}.files([]string{"../a/b", "differences"})
	var got []string
	for _, file := range files {
		got = append(got, filepath.ToSlash(file.Path))
	}
	if want := []string{"out/p_differences.csv", "out/p_.._a_b.csv", "out/p_summary.json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
