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
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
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
	root, err := parseTree(request.Path, text)
	if err != nil {
		return nil, err
	}
	b := &builder{
		proofreader: &proofreader{file: request.Path, text: text},
		registry:    reg, overrides: request.Sources,
		job: &job.Job{Command: job.Run},
	}
	if request.Path != "-" {
		b.folder, _ = filepath.Split(request.Path)
		b.job.Protected = []string{request.Path}
	}
	for _, step := range []func(){
		func() { b.checkVersion(root) },
		func() { b.decode(root) },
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
	*proofreader
	registry  *registry.Registry
	folder    string
	overrides [2]job.Source
	doc       document
	job       *job.Job
}

// checkVersion comes first, since a later version's keys would all look like mistakes.
func (b *builder) checkVersion(root *node) {
	n := root.get("version")
	if n == nil {
		return
	}
	switch version := decoded[int64](&decoder{b.proofreader, os.LookupEnv}, n); {
	case version > Version:
		b.fault(n, "this tieout reads profiles of version %d, not %d; install a newer one", Version, version)
	case version < 1 && b.mistakes == nil:
		b.fault(n, "there is no version %d; write version = %d", version, Version)
	}
}

func (b *builder) decode(root *node) {
	for side, override := range b.overrides {
		// A path that is replaced needs none of its variables.
		if path := root.get(b.job.SideName(side)).get("path"); override.Location != "" && path != nil && path.kind == unstable.String {
			path.text = ""
		}
	}
	(&decoder{b.proofreader, os.LookupEnv}).decode(root, reflect.ValueOf(&b.doc).Elem())
}

func (b *builder) pin() {
	b.job.Pins = map[string]string{}
	for name, p := range b.doc.Plugins {
		pin := map[string]string{name: strings.ToLower(p.SHA256)}
		if digest, err := hex.DecodeString(p.SHA256); err != nil || len(digest) != sha256.Size {
			b.fault(p.at("sha256"), "expected the 64 hexadecimal digits that sha256sum prints for tieout-plugin-%s", name)
		} else if b.accept(p.at("sha256"), b.registry.Pin(pin)) {
			maps.Copy(b.job.Pins, pin)
		}
	}
}

func (b *builder) build(ctx context.Context) {
	b.job.Title = b.doc.Name
	b.buildResources()
	b.buildSources(ctx)
	b.buildRows()
	for i := range b.doc.Summaries {
		b.addSummary(&b.doc.Summaries[i])
	}
	for i := range b.doc.Bridges {
		b.addBridge(&b.doc.Bridges[i])
	}
	for i := range b.doc.Checks {
		b.addCheck(&b.doc.Checks[i])
	}
	for i := range b.doc.Outputs {
		b.addOutput(ctx, &b.doc.Outputs[i])
	}
}

func (b *builder) buildResources() {
	doc, resources := &b.doc, &b.job.Resources
	resources.Workers = int(b.between(doc.at("workers"), doc.Workers, 1, job.MaxWorkers))
	resources.TempDir = b.resolve(doc.TempDir)
	if doc.get("memory") != nil {
		var err error
		resources.Memory, err = job.ParseSize(string(doc.Memory))
		b.accept(doc.at("memory"), err)
	}
	if doc.Spark != "" {
		b.job.Spark = &job.Spark{Master: doc.Spark, Conf: doc.SparkConf}
	} else if doc.SparkConf != nil && doc.get("spark") == nil {
		b.fault(doc.at("spark_conf"), `it needs a cluster, such as spark = "local[2]"`)
	}
}

// between returns a whole number that may be missing, or else 0.
func (b *builder) between(at *node, value *int64, least, greatest int64) int64 {
	switch {
	case value == nil:
		return 0
	case *value < least:
		b.fault(at, "%d is too small; the least is %d", *value, least)
	case *value > greatest:
		b.fault(at, "%d is too large; the greatest is %d", *value, greatest)
	}
	return *value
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
