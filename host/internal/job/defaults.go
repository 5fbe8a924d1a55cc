package job

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// The defaults and limits that flags and profiles share.
const (
	DefaultSampleSeed = 12345
	DefaultTop        = 5
	DefaultPrefix     = "comparison_"
	MaxWorkers        = 4096
)

// ParseTop reads how many contributions a bridge lists. Its error lacks a subject.
func ParseTop(text string) (int, error) {
	top, err := strconv.Atoi(text)
	switch {
	case text == "all":
		return AllContributions, nil
	case err != nil:
		return 0, fmt.Errorf("takes a whole number or all, not %q", text)
	case top < 0:
		return 0, errors.New("cannot be negative")
	}
	return min(top, AllContributions), nil
}

// FormatOfReport returns the output format that a path's extension stands for, if any.
func FormatOfReport(path string) string {
	byExtension := map[string]string{".html": "html", ".json": "json", ".md": "markdown", ".xml": "junit", ".txt": "table"}
	return byExtension[strings.ToLower(filepath.Ext(path))]
}

// UseTableDefaults sets what holds for the tables of a collection and for no other row diff.
func (r *Rows) UseTableDefaults() {
	r.ByType, r.PairAlike = true, true
	r.StrictNulls = r.StrictNulls || !r.Rules.NullEqual
}
