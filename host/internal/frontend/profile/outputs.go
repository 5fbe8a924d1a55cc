package profile

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addOutput(ctx context.Context, o *output) {
	built := job.Output{EscapeFormulas: bool(o.EscapeFormulas)}
	switch {
	case o.get("sink") != nil:
		b.forbid(o.node, `a sink takes its destination as an option, as in options = { path = "results.db" }`, "path", "dir")
		b.forbid(o.node, "a sink has no such key; give a report or a folder an [[output]] of its own", "format", "prefix")
		if sink, err := b.registry.Sink(ctx, string(o.Sink)); b.accept(o.at("sink"), err) {
			built.Sink, built.Options = string(o.Sink), b.outputOptions(o, "sink "+sink.Name, sink.Options)
		}
	case o.get("dir") != nil:
		b.forbid(o.node, "a result folder has no such key; give a report an [[output]] of its own", "format", "path", "options")
		built.Directory, built.Prefix = b.resolve(string(o.Dir)), string(*cmp.Or(o.Prefix, new(text(job.DefaultPrefix))))
		if o.Dir == "" {
			b.fault(o.at("dir"), `it is empty; write "." for the profile's own folder`)
		}
	default:
		b.forbid(o.node, `it belongs to a result folder; add dir = "results"`, "prefix")
		b.buildReport(o, &built)
	}
	b.job.Outputs = append(b.job.Outputs, built)
}

func (b *builder) buildReport(o *output, built *job.Output) {
	if o.Path != "-" {
		built.Path = b.resolve(string(o.Path))
	}
	if built.Format = cmp.Or(string(o.Format), job.FormatOfReport(string(o.Path))); built.Format == "" {
		b.fault(o.at("format"), `missing; give a format such as "html", a sink or a dir`)
		return
	}
	if renderer, err := b.registry.Renderer(built.Format); b.accept(o.at("format"), err) {
		built.Options = b.outputOptions(o, "output format "+renderer.Name, renderer.Options)
	}
	for _, earlier := range b.job.Outputs {
		if earlier.Format != "" && filepath.Clean(earlier.Path) == filepath.Clean(built.Path) {
			b.fault(o.at("path"), "an earlier output goes to %s too; give each a path of its own", cmp.Or(built.Path, "standard output"))
		}
	}
}

func (b *builder) outputOptions(o *output, owner string, declared []sdk.Option) map[string]string {
	before := len(b.mistakes)
	options := b.options(owner, declared, optionsOf(o.get("options"), o.Options))
	if _, err := b.registry.Options(owner, declared, options); len(b.mistakes) == before {
		b.accept(o.at("options"), err)
	}
	return options
}
