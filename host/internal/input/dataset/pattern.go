package dataset

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A pattern chooses among the names below its root. A nil pattern takes a whole folder.
type pattern struct {
	text  string
	whole *regexp.Regexp
	// levels match one name each, from the root down to the first **.
	levels []*regexp.Regexp
	spans  bool // it has a **
	// hidden match the names that the pattern itself starts with . or _, and so asks for.
	hidden []*regexp.Regexp
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?") }

// isHidden reports a name that writers give to markers, checksums and unfinished work.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasSuffix(name, ".crc")
}

// parsePattern splits a location into its fixed start and the rest. A folder that exists is part
// of the start, whatever its name.
func parsePattern(where string, exists func(folder string) bool) (root string, p *pattern, err error) {
	rest := filepath.ToSlash(where)
	for {
		name, below, isParent := strings.Cut(rest, "/")
		if !isParent || hasWildcard(name) && !exists(root+name) {
			break
		}
		root, rest = root+name+"/", below
	}
	if strings.HasSuffix(rest, "/") {
		rest += "**"
	}
	p = &pattern{text: rest}
	if p.whole, err = compileWildcards(rest); err != nil {
		return "", nil, errors.New("a pattern must be UTF-8")
	}
	for name := range strings.SplitSeq(rest, "/") {
		level, _ := compileWildcards(name) // the whole compiled
		if p.spans = p.spans || strings.Contains(name, "**"); !p.spans {
			p.levels = append(p.levels, level)
		}
		if isHidden(name) {
			p.hidden = append(p.hidden, level)
		}
	}
	return root, p, nil
}

// compileWildcards gives brackets and braces no meaning, since names often hold them.
func compileWildcards(text string) (*regexp.Regexp, error) {
	wildcards := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\\`, `\\`)
	return regexp.Compile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(text)) + `$`)
}

// prefix returns what every name that matches starts with.
func (p *pattern) prefix() string {
	if p == nil {
		return ""
	}
	return p.text[:strings.IndexAny(p.text+"*", "*?")]
}

// takes reports whether a file is one of the table's.
func (p *pattern) takes(name string) bool {
	return !p.passesOver(name) && (p == nil || p.whole.MatchString(name))
}

// enters reports whether a folder, whose parent was entered, may hold such a file.
func (p *pattern) enters(folder string) bool {
	if passed := p.passesOver(folder); passed || p == nil {
		return !passed
	}
	depth := strings.Count(folder, "/")
	if depth >= len(p.levels) || !p.spans && depth == len(p.levels)-1 {
		return p.spans
	}
	return p.levels[depth].MatchString(folder[strings.LastIndexByte(folder, '/')+1:])
}

func (p *pattern) passesOver(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if isHidden(name) && (p == nil || !slices.ContainsFunc(p.hidden, func(level *regexp.Regexp) bool { return level.MatchString(name) })) {
			return true
		}
	}
	return false
}
