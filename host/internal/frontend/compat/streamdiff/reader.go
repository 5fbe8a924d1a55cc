package streamdiff

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
)

// A reader takes typed settings from the effective config and keeps the first error. It leaves
// each value in the form in which it was understood, which is the form that the summary echoes.
type reader struct {
	root     *value
	err      error
	warnings []string
}

func (r *reader) placed(path, text string) string {
	if line := r.root.at(path).line; line > 0 {
		return fmt.Sprintf("line %d: %s %s", line, path, text)
	}
	return path + " " + text
}

func (r *reader) fail(path, format string, args ...any) {
	if r.err == nil {
		r.err = errors.New(r.placed(path, fmt.Sprintf(format, args...)))
	}
}

// checkKeys holds a section's keys against the known ones. The top level's path is empty.
func (r *reader) checkKeys(path string, strict bool, known ...string) {
	section, prefix := r.root, ""
	if path != "" {
		section, prefix = r.root.at(path), path+"."
	}
	if section.kind != mapping && section.kind != null {
		r.fail(path, "must be a mapping with keys such as %s", known[0])
	}
	for _, key := range section.keys {
		if slices.Contains(known, key) {
			continue
		}
		hint := ""
		if meant := suggest.Closest(key, known); meant != "" {
			hint = "; did you mean " + meant + "?"
		}
		if strict {
			r.fail(prefix+key, "is not a setting%s", hint)
		} else {
			r.warnings = append(r.warnings, r.placed(prefix+key, "is not a setting and is ignored"+hint))
		}
	}
}

// text reads a null as empty.
func (r *reader) text(path string) string {
	v := r.root.at(path)
	if v.isScalar() {
		v.kind = quoted
		return v.text
	}
	if v.kind != null {
		r.fail(path, "must be a single value")
	}
	return ""
}

func (r *reader) required(path string) string {
	text := r.text(path)
	if text == "" {
		r.fail(path, "is required")
	}
	return text
}

func (r *reader) character(path string) string {
	text := r.text(path)
	if utf8.RuneCountInString(text) > 1 {
		r.fail(path, `must be one character, not %q; a tab is "\t" in double quotes`, text)
	}
	return text
}

func (r *reader) choice(path string, among ...string) string {
	text := strings.ToLower(r.text(path))
	if !slices.Contains(among, text) {
		r.fail(path, "must be one of: %s", strings.Join(among, ", "))
	}
	r.root.at(path).text = text
	return text
}

// flag reads a null as false.
func (r *reader) flag(path string) bool {
	text := r.text(path)
	truth, ok := parseBool(text)
	if text == "1" || text == "0" {
		truth, ok = text == "1", true
	}
	if ok {
		r.setEffective(path, strconv.FormatBool(truth))
	} else if text != "" {
		r.fail(path, "must be true or false, not %q", text)
	}
	return truth
}

// integer reads a null as 0.
func (r *reader) integer(path string, least int64) int64 {
	var n int64
	if text := r.text(path); text != "" {
		var err error
		if n, err = strconv.ParseInt(strings.TrimSuffix(text, ".0"), 0, 64); err != nil {
			r.fail(path, "must be a whole number, not %q", text)
		}
		r.setEffective(path, strconv.FormatInt(n, 10))
	}
	if n < least {
		r.fail(path, "must be at least %d", least)
	}
	return n
}

func (r *reader) setEffective(path, text string) {
	v := r.root.at(path)
	v.kind, v.text = bare, text
}

// names reads a list of columns, or a lone one.
func (r *reader) names(path string) (names []string) {
	v := r.root.at(path)
	if v.isScalar() {
		*v = value{kind: list, line: v.line, items: []*value{{kind: quoted, text: v.text}}}
	}
	for _, item := range v.items {
		if item.kind == list || item.kind == mapping || item.kind == null && item.text == "" {
			r.fail(path, "must list column names")
		}
		item.kind = quoted
		names = append(names, item.text)
	}
	if len(names) == 0 {
		r.fail(path, "must name at least one column")
	}
	return names
}

func (r *reader) pairs(section string) (pairs []job.Pair) {
	left, right := r.names(section+".left"), r.names(section+".right")
	if len(left) != len(right) {
		r.fail(section+".left", "and %s.right must name as many columns, not %d and %d", section, len(left), len(right))
		return nil
	}
	for i := range left {
		pairs = append(pairs, job.Pair{left[i], right[i]})
	}
	return pairs
}
