package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

func pluginsCommand() command {
	return command{
		name:    "plugins",
		summary: "List the formats and sinks, built in or from plugins, with their options",
		usage:   []string{"list [--json]"},
		details: func(*app) string {
			return "A plugin is an executable named tieout-plugin-NAME. It is found beside tieout, in\n" +
				"TIEOUT_PLUGIN_PATH or on PATH, in that order, and never in the working directory."
		},
		examples: []string{"tieout plugins list"},
		grammar:  func() grammar { return &pluginsGrammar{} },
	}
}

type pluginsGrammar struct {
	Action string `arg:"" optional:"" enum:"list" default:"list" help:"What to do: list."`
	JSON   bool   `name:"json" help:"Print the list as JSON."`
}

// A listedPlugin is a plugin, or the built-ins, in the shape of the JSON list.
type listedPlugin struct {
	Name          string       `json:"name"`
	Version       string       `json:"version"`
	Path          string       `json:"path,omitempty"`
	Error         string       `json:"error,omitempty"`
	Formats       []listedItem `json:"formats,omitempty"`
	Sinks         []listedItem `json:"sinks,omitempty"`
	OutputFormats []listedItem `json:"output_formats,omitempty"`
	Operations    []listedItem `json:"operations,omitempty"`
}

type listedItem struct {
	Name       string         `json:"name"`
	Help       string         `json:"help"`
	Extensions []string       `json:"extensions,omitempty"`
	Schemes    []string       `json:"schemes,omitempty"`
	Options    []listedOption `json:"options,omitempty"`
}

type listedOption struct {
	Name     string `json:"name"`
	Help     string `json:"help"`
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
	Secret   bool   `json:"secret,omitempty"`
	Path     bool   `json:"path,omitempty"`
}

// run lists a broken plugin with its error, and then fails.
func (g *pluginsGrammar) run(ctx context.Context, a *app) (err error) {
	var plugins []listedPlugin
	var broken []string
	for _, entry := range a.registry.List(ctx) {
		p := listPlugin(entry)
		if entry.Err != nil {
			p.Error, broken = a.registry.Redact(entry.Err.Error()), append(broken, p.Name)
		}
		plugins = append(plugins, p)
	}
	if g.JSON {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(map[string]any{"plugins": plugins})
	} else {
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for i, p := range plugins {
			_, _ = table.Write([]byte(strings.Repeat("\n", min(i, 1)) + p.String())) // Flush reports a failure
		}
		err = table.Flush()
	}
	if err == nil && broken != nil {
		return fmt.Errorf("these plugins did not start: %s", strings.Join(broken, ", "))
	}
	return err
}

func listPlugin(entry registry.Entry) listedPlugin {
	p := listedPlugin{Name: entry.Name, Version: entry.Version, Path: entry.Path}
	if p.Path == "" {
		p.Name, p.Version = "built-in", version()
	}
	for _, f := range entry.Formats {
		p.Formats = append(p.Formats, listedItem{f.Name, f.Help, f.Extensions, f.Schemes, listOptions(f.Options)})
	}
	for _, s := range entry.Sinks {
		p.Sinks = append(p.Sinks, listedItem{Name: s.Name, Help: s.Help, Options: listOptions(s.Options)})
	}
	for _, r := range entry.Renderers {
		p.OutputFormats = append(p.OutputFormats, listedItem{Name: r.Name, Help: r.Help, Options: listOptions(r.Options)})
	}
	for _, op := range entry.Operations {
		p.Operations = append(p.Operations, listedItem{Name: op.Name, Help: op.Help})
	}
	return p
}

func listOptions(options []sdk.Option) (listed []listedOption) {
	for _, o := range options {
		if o.Secret {
			o.Default = ""
		}
		listed = append(listed, listedOption{o.Name, o.Help, o.Default, o.Required, o.Secret, o.Path})
	}
	return listed
}

// String returns lines of two columns, separated by a tab. Operations are left to compare's help.
func (p listedPlugin) String() string {
	text := escapeControls(strings.Join(slices.DeleteFunc([]string{p.Name, p.Version, p.Path}, func(s string) bool { return s == "" }), "  ")) + "\n"
	if p.Error != "" {
		return text + "  " + escapeControls(p.Error) + "\n"
	}
	return text + itemLines("format", p.Formats) + itemLines("sink", p.Sinks) + itemLines("output format", p.OutputFormats)
}

func itemLines(kind string, items []listedItem) (text string) {
	line := func(name, help string, notes []string) {
		if len(notes) > 0 {
			help = strings.TrimSpace(help + " (" + strings.Join(notes, ", ") + ")")
		}
		text += escapeControls(name) + "\t" + escapeControls(cmp.Or(help, "-")) + "\n"
	}
	for _, item := range items {
		claims := slices.Clone(item.Extensions)
		for _, scheme := range item.Schemes {
			claims = append(claims, scheme+"://")
		}
		line("  "+kind+" "+item.Name, item.Help, claims)
		for _, option := range item.Options {
			line("    "+option.Name+"=", option.Help, option.notes())
		}
	}
	return text
}

func (o listedOption) notes() (notes []string) {
	if o.Required {
		notes = append(notes, "required")
	}
	if o.Secret {
		notes = append(notes, "secret")
	}
	if o.Default != "" {
		notes = append(notes, fmt.Sprintf("default: %q", o.Default))
	}
	return notes
}
