package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const frozenFolder = root + "/testdata/frozen"

// keepsFrozen fails if a line of a fixture is no longer among the facts, or if a fact is not yet in
// the fixture. UPDATE_FROZEN=1 adds the new ones. Nothing but a person takes a line out.
func keepsFrozen(t *testing.T, name string, facts []string) {
	t.Helper()
	path := filepath.Join(frozenFolder, name)
	frozen := strings.FieldsFunc(string(mustRead(t, path)), func(r rune) bool { return r == '\n' || r == '\r' })
	if os.Getenv("UPDATE_FROZEN") != "" {
		frozen = slices.Compact(slices.Sorted(slices.Values(append(frozen, facts...))))
		if err := os.WriteFile(path, []byte(strings.Join(frozen, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, fact := range facts {
		if !slices.Contains(frozen, fact) {
			t.Errorf("testdata/frozen/%s lacks this; UPDATE_FROZEN=1 makes it a promise:\n%s", name, fact)
		}
	}
	for _, promise := range frozen {
		if !slices.Contains(facts, promise) {
			t.Errorf("testdata/frozen/%s promises this, which is gone or changed:\n%s", name, promise)
		}
	}
}

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// stdoutOf runs tieout in a folder, and wants a status.
func stdoutOf(t *testing.T, folder string, status int, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	tieout := exec.Command("tieout", args...)
	tieout.Dir, tieout.Stderr, tieout.Env = folder, &stderr, append(os.Environ(), "LC_ALL=C")
	stdout, err := tieout.Output()
	if tieout.ProcessState.ExitCode() != status {
		t.Fatalf("tieout %q: %v, want status %d\n%s", args, err, status, &stderr)
	}
	return stdout
}

func decoded[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return value
}

func TestFrozenCommands(t *testing.T) {
	var facts []string
	flag := regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z][\w-]*)(=?)\S*(?:  |$)`)
	for line := range strings.Lines(string(stdoutOf(t, ".", 0, "complete", "--", ""))) {
		command, _, _ := strings.Cut(line, "\t")
		facts = append(facts, command)
		for _, found := range flag.FindAllStringSubmatch(string(stdoutOf(t, ".", 0, command, "--help")), -1) {
			long := found[2] + found[3]
			if facts = append(facts, command+" "+long); found[1] != "" {
				facts = append(facts, command+" "+found[1]+" is "+long)
			}
		}
	}

	type item struct {
		Name       string
		Extensions []string
		Options    []struct{ Name, Default string }
	}
	listed := decoded[struct{ Plugins []map[string]json.RawMessage }](t, stdoutOf(t, ".", 0, "plugins", "list", "--json"))
	for _, kind := range []string{"formats", "output_formats", "operations"} {
		for _, builtin := range decoded[[]item](t, listed.Plugins[0][kind]) {
			name := kind + " " + builtin.Name
			facts = append(facts, name)
			for _, extension := range builtin.Extensions {
				facts = append(facts, name+" reads "+extension)
			}
			for _, option := range builtin.Options {
				facts = append(facts, name+" option "+option.Name+"="+option.Default)
			}
		}
	}
	keepsFrozen(t, "commands.txt", facts)
}

// The schema stands in for the grammar, since another test holds the two together.
func TestFrozenProfileKeys(t *testing.T) {
	schema := decoded[map[string]any](t, mustRead(t, root+"/docs/profile.schema.json"))
	var facts []string
	var walk func(path string, node any)
	walk = func(path string, node any) {
		members, _ := node.(map[string]any)
		for keyword, value := range members {
			items, _ := value.([]any)
			switch keyword {
			case "$ref":
				walk(path, schema["definitions"].(map[string]any)[filepath.Base(value.(string))])
			case "type":
				facts = append(facts, fmt.Sprint(path, " takes ", value))
			case "items":
				walk(path+"[]", value)
			case "additionalProperties":
				walk(path+".*", value)
			case "properties":
				for name, property := range value.(map[string]any) {
					walk(path+"."+name, property)
				}
			case "anyOf", "allOf", "oneOf":
				for _, item := range items {
					walk(path, item)
				}
			case "enum":
				for _, item := range items {
					facts = append(facts, fmt.Sprintf("%s may be %q", path, item))
				}
			}
		}
	}
	walk("profile", schema)
	keepsFrozen(t, "profile-keys.txt", facts)
}

// The handshake and the layout of a batch are frozen in package wire.
func TestFrozenPluginProtocol(t *testing.T) {
	var facts []string
	var describe func(protoreflect.MessageDescriptors)
	describe = func(messages protoreflect.MessageDescriptors) {
		for i := range messages.Len() {
			message := messages.Get(i)
			describe(message.Messages())
			for j := range message.Fields().Len() {
				facts = append(facts, describeField(message.Fields().Get(j))...)
			}
		}
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("tieout.plugin.v1", func(file protoreflect.FileDescriptor) bool {
		describe(file.Messages())
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				m := methods.Get(j)
				facts = append(facts, fmt.Sprintf("rpc %s takes %s (stream: %t) and returns %s (stream: %t)",
					m.FullName(), m.Input().Name(), m.IsStreamingClient(), m.Output().Name(), m.IsStreamingServer()))
			}
		}
		return true
	})
	keepsFrozen(t, "plugin-protocol.txt", facts)
}

func describeField(field protoreflect.FieldDescriptor) (facts []string) {
	fact := fmt.Sprintf("%s = %d, %s %s", field.FullName(), field.Number(), field.Cardinality(), field.Kind())
	if message := field.Message(); message != nil {
		fact += " " + string(message.Name())
	}
	if oneof := field.ContainingOneof(); oneof != nil {
		fact += ", one of " + string(oneof.Name())
	}
	for i := 0; field.Enum() != nil && i < field.Enum().Values().Len(); i++ {
		value := field.Enum().Values().Get(i)
		facts = append(facts, fmt.Sprintf("%s may be %s = %d", field.FullName(), value.Name(), value.Number()))
	}
	return append(facts, fact)
}

// The sample profiles and config must keep their status, their summary and their result files.
func TestFrozenSamples(t *testing.T) {
	for fixture, run := range map[string]struct {
		status int
		args   []string
	}{
		"profile-results.txt": {3, []string{"run", "profile.toml", "--json"}},
		"config-results.txt":  {0, []string{"diff", "--config", "config.yaml"}},
		"match-results.txt":   {0, []string{"run", "match/april.toml", "--json"}}, // it carries a saved result forward
		"shaping-results.txt": {3, []string{"run", "shaping/receivables.toml", "--json"}},
		"tables-results.txt":  {3, []string{"run", "tables.toml", "--json"}},
	} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS(frozenFolder)); err != nil {
			t.Fatal(err)
		}
		facts := describeJSON("summary", decoded[any](t, stdoutOf(t, folder, run.status, run.args...)))
		files, _ := filepath.Glob(filepath.Join(folder, "out", "*"))
		nested, _ := filepath.Glob(filepath.Join(folder, "out", "*", "*"))
		for _, path := range append(files, nested...) {
			name := filepath.ToSlash(strings.TrimPrefix(path, filepath.Join(folder, "out")+string(filepath.Separator)))
			if facts = append(facts, "file "+name); filepath.Ext(name) != ".csv" {
				continue
			}
			for i, line := range slices.Collect(strings.Lines(string(mustRead(t, path)))) {
				facts = append(facts, fmt.Sprintf("file %s line %02d %#q", name, i+1, strings.TrimSuffix(line, "\r\n")))
			}
		}
		keepsFrozen(t, fixture, facts)
	}
}

// describeJSON gives each value with its path. Of prose, times and versions it gives only the type.
func describeJSON(path string, value any) (facts []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			facts = append(facts, describeJSON(path+"."+name, member)...)
		}
		return append(facts, path+" is an object")
	case []any:
		for i, item := range value {
			facts = append(facts, describeJSON(fmt.Sprintf("%s[%d]", path, i), item)...)
		}
		return append(facts, path+" is an array")
	}
	if regexp.MustCompile(`\.(elapsed_seconds|run\.started|run\.version|warnings|notes|detail|measure|limit|value)\b`).MatchString(path) {
		return []string{fmt.Sprintf("%s is a %T", path, value)}
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return []string{path + " = " + string(encoded)}
}
