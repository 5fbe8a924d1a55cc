//go:build unix

package plugin_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/sdk"
)

// wordsPlugin reads lines of words, from a stream, a file or a vault:// URL, and has a sink.
// The option "then" says how each misbehaves once its rows are through.
func wordsPlugin() sdk.Extension {
	options := []sdk.Option{{Name: "then", Help: "what to do", Default: "end"}, {Name: "token", Secret: true}}
	return sdk.Extension{
		Name: "words", Version: "1.2",
		Formats: []sdk.Format{
			{Name: "words", Help: "words", Extensions: []string{".words", ".w"}, Text: true, Options: options, Open: openWords},
			{Name: "wordfile", Access: sdk.File, Options: options, Open: openWords},
			{Name: "vault", Schemes: []string{"vault"}, Access: sdk.Locator, Options: options, Open: openWords},
		},
		Sinks: []sdk.Sink{{Name: "bin", Options: options, Deliver: func(ctx context.Context, d *sdk.Delivery) error {
			return misbehave(ctx, d.Options["then"], d.Options["token"])
		}}},
	}
}

type words struct {
	lines   []string
	then    string
	secrets string
}

func openWords(_ context.Context, src *sdk.Source) (_ sdk.Reader, err error) {
	w := &words{then: src.Options["then"], secrets: src.Location + " " + src.Options["token"]}
	text := []byte("k v\na 1\n")
	if src.Input != nil {
		text, err = io.ReadAll(src.Input)
	} else if address, _ := url.Parse(src.Location); address.Scheme == "vault" {
		password, _ := address.User.Password()
		w.secrets += " " + password + " " + address.Query().Get("password")
	} else {
		text, err = os.ReadFile(src.Location)
	}
	w.lines = strings.Split(string(bytes.TrimSpace(text)), "\n")
	return w, err
}

func (w *words) Columns() []string { return strings.Fields(w.lines[0]) }
func (w *words) Close() error      { return nil }

func (w *words) Warnings() []string {
	if w.then == "warn" {
		return []string{"mind " + w.secrets}
	}
	return nil
}

func (w *words) Suspicions() []sdk.Suspicion {
	if w.then != "suspect" {
		return nil
	}
	return []sdk.Suspicion{{Kind: "odd", Evidence: "the words look odd", Fix: []sdk.Setting{{Name: "then", Value: "end", Option: true}}}}
}

func (w *words) Read(ctx context.Context, b *sdk.Batch) error {
	for i, line := range w.lines[1:] {
		for word := range strings.FieldsSeq(line) {
			b.AppendString(word)
		}
		b.EndRow(int64(i) + 2)
	}
	if w.lines = w.lines[:1]; len(b.Rows) > 0 {
		return nil
	}
	if w.then == "stray" {
		b.AppendString("stray")
	}
	if err := misbehave(ctx, w.then, w.secrets); err != nil {
		return err
	}
	return io.EOF
}

func misbehave(ctx context.Context, then, secrets string) error {
	hclog.FromContext(ctx).Trace("using "+secrets, "secrets", secrets)
	fmt.Fprintf(os.Stderr, "last words %s %q\n", secrets, secrets)
	fmt.Println(secrets)
	switch then {
	case "panic":
		panic("boom " + secrets)
	case "exit":
		os.Exit(0)
	case "fail":
		return &sdk.InputError{Line: 7, Column: "v", Err: errors.New("bad " + secrets)}
	case "refuse":
		return fmt.Errorf("%w: too big", sdk.ErrRefused)
	case "steal":
		if stolen, err := io.ReadAll(os.Stdin); err != nil || len(stolen) > 0 {
			return fmt.Errorf("stole %q: %v", stolen, err)
		}
	case "hang":
		if err := os.WriteFile("hanging", []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
			return err
		}
		select {}
	}
	return nil
}
