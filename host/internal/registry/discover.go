package registry

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	prefix = "tieout-plugin-"
	places = "beside tieout, in TIEOUT_PLUGIN_PATH or on PATH"
)

// discover returns the installed plugins, sorted by name. The first of each name hides the rest.
func discover() (found []*executable) {
	for _, dir := range folders() {
		entries, _ := os.ReadDir(dir) // a search path may name folders that are gone or closed
		for _, entry := range entries {
			name := pluginName(entry.Name(), runtime.GOOS)
			if name == "" || slices.ContainsFunc(found, func(e *executable) bool { return e.name == name }) {
				continue
			}
			if path, err := exec.LookPath(filepath.Join(dir, entry.Name())); err == nil {
				found = append(found, &executable{name: name, path: path})
			}
		}
	}
	slices.SortFunc(found, func(a, b *executable) int { return strings.Compare(a.name, b.name) })
	return found
}

// folders leaves out empty and relative entries, which would lead from the working directory.
func folders() (dirs []string) {
	if self, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(self))
	}
	dirs = slices.Concat(dirs, filepath.SplitList(os.Getenv("TIEOUT_PLUGIN_PATH")), filepath.SplitList(os.Getenv("PATH")))
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// PluginName returns the name of the plugin at a path.
func PluginName(path string) string { return pluginName(filepath.Base(path), runtime.GOOS) }

// pluginName returns the NAME of a file called tieout-plugin-NAME, or "".
func pluginName(file, system string) string {
	runnable := true
	if system == "windows" {
		file, runnable = strings.CutSuffix(strings.ToLower(file), ".exe")
	}
	if name, found := strings.CutPrefix(file, prefix); found && runnable {
		return name
	}
	return ""
}
