// Package profile reads a whole reconciliation, declared in TOML, into a job.
package profile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

const (
	// Version is the latest version of the grammar.
	Version = 1
	// maxBytes leaves room for rules on many thousands of columns.
	maxBytes = 1 << 20
)

// A Request names a profile and what the command line says instead of it.
type Request struct {
	Path string // "-" for standard input
	// Sources override the profile's, in the fields and options that they set.
	Sources [2]job.Source
}

// Load reads and checks a profile without reading any data. It starts the plugins that the
// profile needs, once it has pinned them. The error lists every mistake.
func Load(ctx context.Context, request Request, reg *registry.Registry) (*job.Job, error) {
	text, err := read(request.Path)
	if err != nil {
		return nil, err
	}
	return load(ctx, text, request, reg)
}

func read(path string) (text []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
	}
	text, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%w: %s is over 1 MiB, the limit for a profile; is it a data file?", sdk.ErrRefused, path)
	}
	return text, err
}

func load(ctx context.Context, text []byte, request Request, reg *registry.Registry) (*job.Job, error) {
	b := &builder{
		mistakeList: &mistakeList{file: request.Path, text: text},
		registry:    reg, overrides: request.Sources,
		job: &job.Job{Command: job.Run},
	}
	b.wording = Wording(b.job)
	if request.Path != "-" {
		b.folder, _ = filepath.Split(request.Path)
		b.job.Protected = []string{request.Path}
	}
	for _, step := range []func(){
		b.checkSyntax,
		b.checkVersion,
		b.decode,
		b.pin,
		func() { b.build(ctx) },
	} {
		if step(); b.mistakes != nil {
			return nil, b.err()
		}
	}
	return b.job, nil
}

// A builder turns a document into a job.
type builder struct {
	*mistakeList
	registry  *registry.Registry
	folder    string
	overrides [2]job.Source
	root      *node
	doc       document
	job       *job.Job
}

// checkVersion comes first, since a later version's keys would all look like mistakes.
func (b *builder) checkVersion() {
	n := b.root.get("version")
	if n == nil {
		return
	}
	switch version := decodeAt[whole](b, n); {
	case version > Version:
		b.fault(n, "this tieout reads profiles of version %d, not %d; install a newer one", Version, version)
	case version < 1 && b.mistakes == nil:
		b.fault(n, "there is no version %d; write version = %d", version, Version)
	}
}

func (b *builder) pin() {
	b.job.Pins = map[string]string{}
	for name, p := range b.doc.Plugins {
		at, pin := b.root.at("plugins").at(name).at("sha256"), map[string]string{name: strings.ToLower(string(p.SHA256))}
		if digest, err := hex.DecodeString(pin[name]); err != nil || len(digest) != sha256.Size {
			b.fault(at, "expected the 64 hexadecimal digits that sha256sum prints for tieout-plugin-%s", name)
		} else if b.accept(at, b.registry.Pin(pin)) {
			maps.Copy(b.job.Pins, pin)
		}
	}
}

func (b *builder) build(ctx context.Context) {
	b.job.Title, b.job.Evidence, b.job.Dismissed = string(b.doc.Name), bool(b.doc.Evidence), b.doc.Dismiss.strings()
	b.job.ExitCode = bool(b.doc.ExitCode)
	b.buildResources()
	b.buildSources(ctx)
	switch {
	case b.doc.Match != nil:
		b.forbid(b.root, "it cannot be combined with [match], which pairs rows in its own way; keep one of the two", "rows", "explain", "tables", "table")
		b.buildMatch(b.doc.Match)
	case b.doc.hasTables():
		b.buildTables()
	default:
		b.buildRows()
	}
	for i := range b.doc.Summaries {
		b.addSummary(&b.doc.Summaries[i])
	}
	for i := range b.doc.Bridges {
		b.addBridge(&b.doc.Bridges[i])
	}
	b.job.Checks = b.checks(b.doc.Checks, b.job.Rows)
	for i := range b.doc.Outputs {
		b.addOutput(ctx, &b.doc.Outputs[i])
	}
}

func (b *builder) buildResources() {
	doc, resources := &b.doc, &b.job.Resources
	resources.Workers = int(b.between(doc.at("workers"), doc.Workers, 1, job.MaxWorkers))
	resources.TempDir = b.resolve(string(doc.TempDir))
	if doc.get("memory") != nil {
		var err error
		resources.Memory, err = job.ParseSize(string(doc.Memory))
		b.accept(doc.at("memory"), err)
	}
	var conf []string
	if table := doc.get("spark_conf"); table != nil && !table.isTable() {
		b.fault(table, `expected a table, such as { "spark.executor.memory" = "4g" }`)
	} else if table != nil {
		conf = b.sparkSettings(table, "")
	}
	if doc.Spark != "" {
		b.job.Spark = &job.Spark{Master: string(doc.Spark), Conf: conf}
	} else if conf != nil && doc.get("spark") == nil {
		b.fault(doc.at("spark_conf"), `it needs a cluster, such as spark = "local[2]"`)
	}
}

func (b *builder) sparkSettings(table *node, prefix string) (settings []string) {
	for _, n := range table.items {
		if n.isTable() {
			settings = append(settings, b.sparkSettings(n, prefix+n.name+".")...)
		} else {
			settings = append(settings, prefix+n.name+"="+string(decodeAt[scalar](b, n)))
		}
	}
	return settings
}

// between returns a whole number that may be missing, or else 0.
func (b *builder) between(at *node, value *whole, least, greatest whole) int64 {
	switch {
	case value == nil:
		return 0
	case *value < least:
		b.fault(at, "%d is too small; the least is %d", *value, least)
	case *value > greatest:
		b.fault(at, "%d is too large; the greatest is %d", *value, greatest)
	}
	return int64(*value)
}

func (b *builder) resolve(path string) string { return from(b.folder, path) }

// forbid records a mistake for each of some keys that a table has.
func (b *builder) forbid(table *node, why string, keys ...string) {
	for _, key := range keys {
		if n := table.get(key); n != nil {
			b.fault(n, "%s", why)
		}
	}
}

// choice returns a key's value, which must be one of some words if it is given.
func (b *builder) choice(table *node, key, kind string, value text, words ...string) string {
	if n := table.get(key); n != nil {
		b.among(n, kind, string(value), words)
	}
	return string(value)
}

// distinct records a mistake for each name of a list that is repeated.
func (b *builder) distinct(list *node, names []string) {
	seen := map[string]bool{}
	for i, name := range names {
		if seen[name] {
			b.fault(list.item(i), "%q is listed twice; remove one", name)
		}
		seen[name] = true
	}
}
