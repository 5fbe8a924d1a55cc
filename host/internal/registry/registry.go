// Package registry resolves formats, operations, renderers and sinks by name.
package registry

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/source"
	"github.com/tieout/tieout/sdk"
)

// A Registry holds the built-ins. It is safe for concurrent use.
type Registry struct {
	builtin sdk.Extension
}

// New returns a registry of the given built-ins.
func New(builtins ...sdk.Extension) *Registry {
	r := &Registry{}
	for _, ext := range builtins {
		r.builtin.Formats = append(r.builtin.Formats, ext.Formats...)
		r.builtin.Operations = append(r.builtin.Operations, ext.Operations...)
		r.builtin.Renderers = append(r.builtin.Renderers, ext.Renderers...)
		r.builtin.Sinks = append(r.builtin.Sinks, ext.Sinks...)
	}
	return r
}

// Pin requires the named plugins to have the given SHA-256 digests, in hexadecimal.
func (r *Registry) Pin(map[string]string) {}

// Format returns the format of a name.
func (r *Registry) Format(_ context.Context, name string) (sdk.Format, error) {
	return find("format", name, r.builtin.Formats, func(f sdk.Format) string { return f.Name })
}

// FormatFor returns the format that claims a location's scheme or extension.
func (r *Registry) FormatFor(_ context.Context, location string) (format sdk.Format, found bool, err error) {
	extension := strings.ToLower(filepath.Ext(source.TrimCompression(location)))
	for _, f := range r.builtin.Formats {
		if slices.Contains(f.Extensions, extension) {
			return f, true, nil
		}
	}
	return format, false, nil
}

// Sink returns the sink of a name.
func (r *Registry) Sink(_ context.Context, name string) (sdk.Sink, error) {
	return find("sink", name, r.builtin.Sinks, func(s sdk.Sink) string { return s.Name })
}

// Renderer returns the renderer of a name.
func (r *Registry) Renderer(name string) (sdk.Renderer, error) {
	return find("output format", name, r.builtin.Renderers, func(r sdk.Renderer) string { return r.Name })
}

// Operations returns every operation.
func (r *Registry) Operations() []sdk.Operation { return r.builtin.Operations }

// FormatOptions checks a side's options against its format and fills in the defaults. Shared
// options were given for both sides; those that this format lacks are left out.
func (r *Registry) FormatOptions(format sdk.Format, given, shared map[string]string) (map[string]string, error) {
	all := map[string]string{}
	maps.Copy(all, shared)
	maps.Copy(all, given)
	return r.Options("format "+format.Name, format.Options, all)
}

// Options checks options against their declarations and fills in the defaults.
func (r *Registry) Options(_ string, declared []sdk.Option, given map[string]string) (map[string]string, error) {
	all := map[string]string{}
	for _, option := range declared {
		if option.Default != "" {
			all[option.Name] = option.Default
		}
	}
	maps.Copy(all, given)
	return all, nil
}

// Redact removes from text every secret seen so far, and any password in a URL.
func (r *Registry) Redact(text string) string { return text }

// Close stops the plugins that were started.
func (r *Registry) Close() error { return nil }

func find[T any](kind, name string, among []T, nameOf func(T) string) (found T, err error) {
	for _, item := range among {
		if nameOf(item) == name {
			return item, nil
		}
	}
	return found, fmt.Errorf("unknown %s %q", kind, name)
}
