//go:build linux

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// endless repeats some text for ever, so only a refusal ends a run that reads it.
type endless struct {
	text []byte
	at   int
}

func repeat(start, text string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &endless{text: []byte(strings.Repeat(text, 1+1<<16/len(text)))})
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestLimitsAreRefusedUnderACap(t *testing.T) {
	if racing() {
		t.Skip("the race detector cannot run under a cap on memory")
	}
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := func(text string) string { return string(packer.EncodeAll([]byte(text), nil)) }
	const (
		diff    = "tieout diff left.csv - --key id --memory 64MB"
		jsonl   = diff + " --right-format jsonl"
		compare = "tieout compare --csv -H left.csv - sum amount"
		header  = "id,amount,memo\n"
	)
	// A zstd frame that asks for a window of 1 GiB.
	const wideWindow = "\x28\xb5\x2f\xfd\x00\xa0"
	for _, c := range []struct {
		name, line string
		input      io.Reader
		words      string
	}{
		{"record", diff, repeat(header+"1,2,", "x"), "longer than the limit of 4 MiB"},
		{"open quote", diff, repeat(header+`1,2,"`, "x\n"), "longer than the limit of 4 MiB"},
		{"header", diff, repeat("id,", "x"), "longer than the limit"},
		{"JSON record", jsonl, repeat(`{"id":"`, "x"), "longer than the limit"},
		{"record in compare", compare, repeat(header+"1,2,", "x"), "refused"},
		{"header in compare", compare, repeat("id,", "x"), "refused"},
		{"fields in compare", compare, repeat(header+"1,2", ","), "refused"},
		{"samples in compare", "tieout compare --csv -H left.csv - median amount", repeat(header, "1,2.5e30,\n"), "out of memory"},
		{"fields", diff, repeat("id"+strings.Repeat(",", 100_000), "\n"), "more fields than the limit of 100000"},
		{"JSON nesting", jsonl, repeat(`{"id":`+strings.Repeat("[", 1001), "\n"), "deeper than the limit of 1000"},
		{"exponent under a tolerance", diff + " --tolerance 1", strings.NewReader(header + "1,1e999999999,\n"), "2000 digits"},
		{"exponent in a sum", "tieout explain left.csv - --key id --sum amount --memory 64MB", strings.NewReader(header + "1,1e-999999999,\n"), "2000 digits"},
		{"expansion", diff, repeat(packed(header), packed("1,2,"+strings.Repeat("x", 1<<20)+"\n")), "expands more than 1000 times"},
		{"zstd window", diff, repeat(wideWindow, "\x00"), "window above 128 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t)
			defer s.unchanged()()
			p := s.shell("ulimit -d 400000; ulimit -t 30; " + c.line + " --workers 2")
			p.Stdin = c.input
			p.ends(77, c.words)
		})
	}
}
