package job

import (
	"path/filepath"
	"strings"
)

// The defaults and limits that flags and profiles share.
const (
	DefaultSampleSeed = 12345
	DefaultTop        = 5
	DefaultPrefix     = "comparison_"
	MaxWorkers        = 4096
)

// FormatOfReport returns the output format that a path's extension stands for, if any.
func FormatOfReport(path string) string {
	byExtension := map[string]string{".html": "html", ".json": "json", ".md": "markdown", ".xml": "junit", ".txt": "table"}
	return byExtension[strings.ToLower(filepath.Ext(path))]
}
