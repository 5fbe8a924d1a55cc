// Package hint lets any layer advise a setting without knowing whether the user wrote flags or a
// profile. The settings stay data until a front end words them.
package hint

import (
	"errors"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A Wording writes some settings as a user would.
type Wording func(...sdk.Setting) string

// A Message is text that may name settings. It survives encoding/gob.
type Message []Part

// A Part is some text and the settings that follow it.
type Part struct {
	Text     string
	Settings []sdk.Setting
}

// Say starts a message with some text and any settings.
func Say(text string, settings ...sdk.Setting) Message { return Message{{text, settings}} }

// Say continues a message.
func (m Message) Say(text string, settings ...sdk.Setting) Message {
	return append(m[:len(m):len(m)], Part{text, settings})
}

// In returns the message in a front end's words.
func (m Message) In(wording Wording) string {
	var text strings.Builder
	for _, part := range m {
		if text.WriteString(part.Text); len(part.Settings) > 0 {
			text.WriteString(wording(part.Settings...))
		}
	}
	return text.String()
}

type advised struct {
	error
	advice Message
}

func (a *advised) Unwrap() error { return a.error }

// Advise attaches advice to an error, to be printed straight after it, and so starting with its
// own punctuation. The error's text does not change; Describe adds the advice.
func Advise(err error, advice Message) error {
	if err == nil || len(advice) == 0 {
		return err
	}
	return &advised{err, advice}
}

// Describe returns an error's text followed by the advice attached to it, innermost first.
func Describe(err error) Message {
	var advice Message
	for next, found := err, (*advised)(nil); errors.As(next, &found); next = found.error {
		advice = append(found.advice[:len(found.advice):len(found.advice)], advice...)
	}
	return append(Say(err.Error()), advice...)
}
