package registry

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

const mask = "xxxxx"

// Conceal has Redact remove the passwords in a location or DSN, even where they stand alone.
func (r *Registry) Conceal(location string) {
	for _, at := range passwords(location, "") {
		password := location[at.start:at.end]
		r.secrets.add(password)
		r.secrets.add(strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(strings.Trim(password, `'"`)))
		if decoded, err := url.PathUnescape(password); err == nil {
			r.secrets.add(decoded)
		}
		// A parser cuts at any of these that were not escaped, and may then quote a piece.
		for piece := range strings.FieldsFuncSeq(password, func(c rune) bool { return strings.ContainsRune("/?#@:", c) }) {
			r.secrets.add(piece)
		}
	}
}

// ConcealSetting conceals another program's NAME=VALUE: all of the value if the name suggests a secret.
func (r *Registry) ConcealSetting(setting string) {
	name, value, _ := strings.Cut(setting, "=")
	if r.Conceal(value); regexp.MustCompile(`(?i)secret|password|token|credential|(access|account)[._]?key`).MatchString(name) &&
		value != "true" && value != "false" {
		r.secrets.add(value)
	}
}

// Redact removes from text every secret seen so far, and any password in a URL or DSN.
func (r *Registry) Redact(text string) string {
	hidden := append(r.secrets.find(text), passwords(text, " \t\r\n")...)
	slices.SortFunc(hidden, func(a, b extent) int { return a.start - b.start })
	var redacted strings.Builder
	done := 0
	for i, at := range hidden {
		if i == 0 || at.start > done {
			redacted.WriteString(text[done:at.start] + mask)
		}
		done = max(done, at.end)
	}
	return redacted.String() + text[done:]
}

// An extent is a stretch of a text.
type extent struct{ start, end int }

type secrets struct {
	mu        sync.Mutex
	spellings []string
}

// add remembers a secret as messages and logs might spell it. Both indent a text's later lines,
// so each line stands for itself.
func (s *secrets) add(secret string) {
	quoted := strconv.Quote(secret)
	inJSON, _ := json.Marshal(secret) // cannot fail for a string
	spellings := []string{
		quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]), strings.ReplaceAll(secret, `"`, `\"`),
		url.QueryEscape(secret), url.PathEscape(secret), url.User(secret).String(), strings.TrimSpace(secret),
	}
	for line := range strings.Lines(secret) {
		spellings = append(spellings, strings.TrimSpace(line))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellings {
		if spelling != "" && !slices.Contains(s.spellings, spelling) {
			s.spellings = append(s.spellings, spelling)
		}
	}
}

// find takes a very short secret only as a whole word, or little of any message would be left.
func (s *secrets) find(text string) (found []extent) {
	const short = 3
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range s.spellings {
		for at := range occurrences(text, spelling) {
			if len(spelling) > short || !inWord(at.start-1) && !inWord(at.end) {
				found = append(found, at)
			}
		}
	}
	return found
}
