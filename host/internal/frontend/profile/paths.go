package profile

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// Anchor makes a source's relative paths start from a folder, those of its options and lookups included.
func Anchor(src *job.Source, format sdk.Format, folder string) {
	if format.Access != sdk.Locator {
		src.Location = from(folder, src.Location)
	}
	for _, expressions := range [][]string{src.Shape.Derive, src.Shape.Where} {
		for i, expression := range expressions {
			expressions[i] = shape.Anchor(expression, folder)
		}
	}
	for _, option := range format.Options {
		for _, options := range []map[string]string{src.Options, src.SharedOptions} {
			if path, given := options[option.Name]; given && option.Path {
				options[option.Name] = from(folder, path)
			}
		}
	}
}

// from starts a relative path from a folder. It does not tidy the result, since ".." after a
// symbolic link is not the folder that its spelling suggests.
func from(folder, path string) string {
	if folder == "" || path == "" || path == "-" || isURL(path) || filepath.IsAbs(path) || os.IsPathSeparator(path[0]) {
		return path
	}
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator)
	}
	return folder + strings.TrimPrefix(path, "./")
}

func isURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && len(scheme) > 1 && strings.Trim(scheme, wordCharacters+"+-.") == ""
}
