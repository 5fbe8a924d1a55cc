package cli

import (
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/term"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
)

// warn prints a warning on stderr.
func (a *app) warn(text string) { a.say("warning: ", text) }

// warnOf prints a suspicion, with what would settle it and how to dismiss it.
func (a *app) warnOf(s sdk.Suspicion) {
	m := hint.Say(strings.TrimPrefix(s.Side+": ", ": ") + s.Evidence)
	if len(s.Fix) > 0 {
		m = m.Say("; if that is a misreading, try ", s.Fix...)
	}
	a.warn(m.Say("\nif all is well, silence this with ", sdk.Setting{Name: "dismiss", Value: s.Kind}).In(a.wording))
}

// note prints a remark on stderr.
func (a *app) note(text string) { a.say("note: ", text) }

// say prints a message. Its later lines are indented, so that a line break in a user's text
// cannot pass for another message.
func (a *app) say(kind, text string) {
	a.print("tieout: " + kind + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
}

// print is the one way to stderr. It removes secrets and escapes what a terminal would obey.
func (a *app) print(text string) {
	_, _ = a.stderr.WriteString(escapeControls(a.registry.Redact(text))) // there is nowhere to report a failure
}

// escapeControls spells out every control character but the line feed. Bytes that are not UTF-8
// stay as they are, being some other encoding's letters, unless they are its controls.
func escapeControls(text string) string {
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 {
			r = rune(text[0])
		}
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			quoted := strconv.QuoteToASCII(text[:size])
			escaped.WriteString(quoted[1 : len(quoted)-1])
		} else {
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}

func (a *app) logger(level string) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Name: "tieout", Level: hclog.LevelFromString(level), Output: logWriter{a}})
}

// A logWriter takes whole log entries.
type logWriter struct{ *app }

func (w logWriter) Write(entry []byte) (int, error) {
	w.print(string(entry))
	return len(entry), nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// didYouMean returns a suggestion to end a message with, or nothing.
func didYouMean(typed string, among []string) string {
	if meant := suggest.Closest(typed, among); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}
