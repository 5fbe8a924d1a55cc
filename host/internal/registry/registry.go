// Package registry resolves formats, stores, operations, renderers and sinks by name. Built-ins
// come first, and a plugin is started only when none of them will do.
package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
)

// A Registry holds the built-ins and the plugins. It is safe for concurrent use.
type Registry struct {
	builtin sdk.Extension
	secrets secrets

	mu        sync.Mutex // guards the plugins' state and the warnings
	installed func() []*executable
	running   []*executable
	warnings  []string
}

// New returns a registry of the given built-ins.
func New(builtins ...sdk.Extension) *Registry {
	r := &Registry{installed: sync.OnceValue(discover)}
	for _, ext := range builtins {
		r.builtin.Formats = append(r.builtin.Formats, ext.Formats...)
		r.builtin.Operations = append(r.builtin.Operations, ext.Operations...)
		r.builtin.Renderers = append(r.builtin.Renderers, ext.Renderers...)
		r.builtin.Sinks = append(r.builtin.Sinks, ext.Sinks...)
		r.builtin.Stores = append(r.builtin.Stores, ext.Stores...)
	}
	return r
}

// Format returns the format of a name.
func (r *Registry) Format(ctx context.Context, name string) (sdk.Format, error) {
	return byName(ctx, r, "format", name, formatsOf, func(f sdk.Format) string { return f.Name })
}

// Sink returns the sink of a name.
func (r *Registry) Sink(ctx context.Context, name string) (sdk.Sink, error) {
	return byName(ctx, r, "sink", name, func(ext sdk.Extension) []sdk.Sink { return ext.Sinks }, func(s sdk.Sink) string { return s.Name })
}

// Renderer returns the renderer of a name.
func (r *Registry) Renderer(name string) (sdk.Renderer, error) {
	var names []string
	for _, renderer := range r.builtin.Renderers {
		if renderer.Name == name {
			return renderer, nil
		}
		names = append(names, renderer.Name)
	}
	return sdk.Renderer{}, fmt.Errorf("unknown output format %q%s", name, alternatives(name, names))
}

// Operations returns every operation.
func (r *Registry) Operations() []sdk.Operation { return r.builtin.Operations }

func formatsOf(ext sdk.Extension) []sdk.Format { return ext.Formats }

func byName[T any](ctx context.Context, r *Registry, kind, name string, itemsOf func(sdk.Extension) []T, nameOf func(T) string) (T, error) {
	var seen []string
	item, found, err := search(ctx, r, name, itemsOf, func(item T) bool {
		seen = append(seen, nameOf(item))
		return nameOf(item) == name
	})
	if found || err != nil {
		return item, err
	}
	r.warnOfBroken(kind + " " + name)
	return item, fmt.Errorf("unknown %s %q%s\nno plugin that offers it, such as %s%s, is %s", kind, name, alternatives(name, seen), prefix, name, places)
}

// search returns the first match among the built-ins, the likely plugin and then the others.
// A broken plugin is passed over, unless it is the likely one or is pinned.
func search[T any](ctx context.Context, r *Registry, likely string, itemsOf func(sdk.Extension) []T, matches func(T) bool) (item T, found bool, err error) {
	builtins := itemsOf(r.builtin)
	if i := slices.IndexFunc(builtins, matches); i >= 0 {
		return builtins[i], true, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.candidates(likely) {
		ext, err := r.start(ctx, e)
		if err != nil && (e.name == likely || e.pin != nil || ctx.Err() != nil) {
			return item, false, err
		}
		items := itemsOf(ext)
		if i := slices.IndexFunc(items, matches); i >= 0 {
			e.used = true
			return items[i], true, nil
		}
	}
	return item, false, nil
}

// alternatives ends a message about an unknown name.
func alternatives(name string, known []string) string {
	if meant := suggest.Closest(name, known); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	if len(known) == 0 {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}
