package registry

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

// An executable is an installed plugin, which is started at most once.
type executable struct {
	name, path string
	pin        []byte
	process    *plugin.Process
	err        error
	used       bool // it supplied a format, a store or a sink
}

func (r *Registry) start(ctx context.Context, e *executable) (sdk.Extension, error) {
	if e.process == nil && e.err == nil {
		if e.process, e.err = plugin.Start(ctx, &plugin.Config{Path: e.path, SHA256: e.pin}); e.err == nil {
			r.running = append(r.running, e)
		} else if ctx.Err() != nil {
			// One caller giving up says nothing of the plugin, which others may still want.
			e.err = nil
			return sdk.Extension{}, ctx.Err()
		}
	}
	if e.err != nil {
		return sdk.Extension{}, e.err
	}
	return e.process.Extension(), nil
}

// candidates returns the plugins in the order to ask them. The pinned come early, so that another
// cannot take their place.
func (r *Registry) candidates(likely string) []*executable {
	rank := func(e *executable) (rank int) {
		if e.pin == nil {
			rank += 2
		}
		if e.name != likely {
			rank++
		}
		return rank
	}
	return slices.SortedStableFunc(slices.Values(r.installed()), func(a, b *executable) int { return rank(a) - rank(b) })
}

// Pin requires the named plugins to have the given SHA-256 digests, in hexadecimal. It must come
// before anything that could start them, and may be repeated.
func (r *Registry) Pin(digests map[string]string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		digest, err := hex.DecodeString(digests[name])
		if err != nil || len(digest) != sha256.Size {
			return fmt.Errorf("the pin of plugin %s is not a SHA-256 digest of 64 hexadecimal digits", name)
		}
		at := slices.IndexFunc(r.installed(), func(e *executable) bool { return e.name == name })
		if at < 0 {
			return fmt.Errorf("the pinned plugin %s%s is not %s", prefix, name, places)
		}
		e := r.installed()[at]
		if bytes.Equal(e.pin, digest) {
			continue
		}
		if e.process != nil {
			return fmt.Errorf("plugin %s was started before it was pinned", e.path)
		}
		e.pin = digest
		if err := e.checkPin(); err != nil {
			return err
		}
	}
	return nil
}

// checkPin finds a wrong digest before any work is done. Starting the plugin checks it again.
func (e *executable) checkPin() error {
	file, err := os.Open(e.path)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err := errors.Join(err, file.Close()); err != nil || bytes.Equal(hash.Sum(nil), e.pin) {
		return err
	}
	return fmt.Errorf("plugin %s is not the pinned one: its SHA-256 is %x", e.path, hash.Sum(nil))
}

// PluginsInUse returns the paths of the plugins that have supplied a format, a store or a sink.
func (r *Registry) PluginsInUse() (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.running {
		if e.used {
			paths = append(paths, e.path)
		}
	}
	return paths
}

// warnOfBroken notes that a search which found nothing could not ask every plugin.
func (r *Registry) warnOfBroken(about string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.installed() {
		if warning := fmt.Sprintf("could not ask about %s: %v", about, e.err); e.err != nil && !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
}

// Warnings tells of broken plugins that might have had what was looked for.
func (r *Registry) Warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.warnings)
}

// An Entry is the built-ins or one plugin, with the options that users may give.
type Entry struct {
	sdk.Extension
	Path string // empty for the built-ins
	Err  error  // why the plugin did not start
}

// List starts every plugin, and returns them after the built-ins under their files' names.
func (r *Registry) List(ctx context.Context) []Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := []Entry{{Extension: r.builtin}}
	for _, e := range r.installed() {
		ext, err := r.start(ctx, e)
		ext.Name = e.name
		entries = append(entries, Entry{ext, e.path, err})
	}
	for i := range entries {
		formats := slices.Clone(entries[i].Formats)
		for j, format := range formats {
			formats[j].Options = OptionsOf(format)
		}
		entries[i].Formats = formats
	}
	return entries
}

// Close stops the plugins that were started.
func (r *Registry) Close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.running {
		err = errors.Join(err, e.process.Close())
	}
	return err
}
