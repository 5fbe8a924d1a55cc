package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/suggest"
)

// maxMistakes is how many mistakes one error lists.
const maxMistakes = 20

// A mistake is one thing wrong with a profile.
type mistake struct {
	file         string
	line, column int // 0 if unknown
	key          string
	text         string
}

func (m *mistake) Error() string {
	place := m.file
	if m.line > 0 {
		place += fmt.Sprintf(", line %d", m.line)
	}
	if m.key != "" {
		place += ": " + m.key
	}
	return place + ": " + m.text
}

// A mistakeList collects the mistakes of one profile, so that they can all be mended at once.
type mistakeList struct {
	file     string
	text     []byte
	wording  hint.Wording
	mistakes []*mistake
	unlisted int
}

func (l *mistakeList) fault(at *node, format string, args ...any) {
	if len(l.mistakes) == maxMistakes {
		l.unlisted++
		return
	}
	m := &mistake{file: l.file, key: at.key(), text: fmt.Sprintf(format, args...)}
	if at.offset >= 0 {
		m.line = 1 + bytes.Count(l.text[:at.offset], []byte("\n"))
	}
	l.mistakes = append(l.mistakes, m)
}

// accept reports whether err is nil, and records it otherwise.
func (l *mistakeList) accept(at *node, err error) bool {
	if err != nil {
		l.fault(at, "%s", hint.Describe(err).In(l.wording))
	}
	return err == nil
}

// among reports whether a name is one of those known, and records a mistake otherwise.
func (l *mistakeList) among(at *node, kind, name string, known []string) bool {
	if slices.Contains(known, name) {
		return true
	}
	l.fault(at, "unknown %s %q; %s", kind, name, choices(name, known))
	return false
}

func choices(name string, known []string) string {
	if closest := suggest.Closest(name, known); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(known) == 0 {
		return "the profile defines none"
	}
	return "choose from " + strings.Join(known, ", ")
}

func (l *mistakeList) err() error {
	slices.SortStableFunc(l.mistakes, func(a, b *mistake) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, m := range l.mistakes {
		errs = append(errs, m)
	}
	if l.unlisted > 0 {
		errs = append(errs, fmt.Errorf("and %d more", l.unlisted))
	}
	return errors.Join(errs...)
}
