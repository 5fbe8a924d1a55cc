package profile

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A given option has not yet been held against those that are declared.
type given struct {
	name, value string
	at          *node
}

func optionsOf(table *node, values map[string]scalar) (options []given) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		options = append(options, given{name, string(values[name]), table.get(name)})
	}
	return options
}

// withDialect adds the options that have keys of their own.
func (b *builder) withDialect(options []given, table *node, d dialect) []given {
	skipRows := b.between(table.at("skip_rows"), d.SkipRows, 0, math.MaxInt32)
	for _, own := range []given{{name: "delimiter", value: string(d.Delimiter)}, {name: "encoding", value: string(d.Encoding)}, {name: "skip_rows", value: strconv.FormatInt(skipRows, 10)}} {
		if own.at = table.get(own.name); own.at != nil {
			options = append(options, own)
		}
	}
	return options
}

// declaration finds an option, whose name may have underscores for hyphens.
func declaration(declared []sdk.Option, name string) (option sdk.Option, found bool) {
	at := slices.IndexFunc(declared, func(o sdk.Option) bool { return o.Name == name || o.Name == strings.ReplaceAll(name, "_", "-") })
	if at < 0 {
		return option, false
	}
	return declared[at], true
}

// options returns options under their declared names, with their paths resolved.
func (b *builder) options(owner string, declared []sdk.Option, options []given) map[string]string {
	named := map[string]string{}
	for _, o := range options {
		option, found := declaration(declared, o.name)
		_, repeated := named[option.Name]
		switch {
		case len(declared) == 0:
			b.fault(o.at, "%s takes no options; remove it", owner)
		case !found:
			var names []string
			for _, other := range declared {
				names = append(names, other.Name)
			}
			b.fault(o.at, "%s has no such option; %s", owner, choices(o.name, names))
		case repeated:
			b.fault(o.at, "the option %s is given twice; remove one", option.Name)
		case option.Path:
			named[option.Name] = b.resolve(o.value)
		default:
			named[option.Name] = o.value
		}
	}
	return named
}

func (b *builder) buildSources(ctx context.Context) {
	shared := b.withDialect(optionsOf(b.doc.get("input_options"), b.doc.InputOptions), b.doc.node, b.doc.dialect)
	var declared []sdk.Option
	known := true
	for side, src := range []*source{&b.doc.Left, &b.doc.Right} {
		options, ok := b.buildSource(ctx, side, src, shared)
		declared, known = append(declared, options...), known && ok
	}
	if known {
		// A shared option must mean something to at least one side.
		b.options("the sources' format", declared, slices.DeleteFunc(shared, func(o given) bool {
			_, found := declaration(declared, o.name)
			return found
		}))
	}
	if left, right := b.job.Sources[job.Left], b.job.Sources[job.Right]; left.Location == "-" && right.Location == "-" {
		b.fault(b.doc.at("right").at("path"), "only one side can be - (standard input); give the other a path")
	}
}

// buildSource returns the options that the side's format declares, if it is known.
func (b *builder) buildSource(ctx context.Context, side int, src *source, shared []given) (declared []sdk.Option, known bool) {
	name := b.job.SideName(side)
	table, built, override := b.doc.at(name), &b.job.Sources[side], b.overrides[side]
	*built = job.Source{Location: override.Location, Format: cmp.Or(override.Format, string(cmp.Or(src.Format, b.doc.InputFormat)))}
	built.Shape = b.steps(job.Shape{Folder: b.folder}, &built.NoHeader, &src.steps, table)
	if path := table.get("path"); path != nil && built.Location == "" {
		before := len(b.mistakes)
		if built.Location = string(decodeAt[text](b, path)); len(b.mistakes) > before {
			return nil, false
		}
	}
	if built.Location == "" {
		b.fault(table.at("path"), `missing; write path = "FILE" under [%s], or give --%[1]s`, name)
		return nil, false
	}
	if built.Location == "-" && b.file == "-" {
		b.fault(table.at("path"), "standard input holds the profile; give the source a path")
	}
	b.registry.Conceal(built.Location)
	anchored := *built
	if override.Location == "" {
		anchored.Location = b.resolve(built.Location)
	}
	own := b.withDialect(optionsOf(table.get("options"), src.Options), table, src.dialect)
	if b.isFolderOfTables(ctx, anchored.Location) {
		// Each table has a format of its own, which checks the options when it is read.
		built.Location, built.Options, built.SharedOptions = anchored.Location, unchecked(own), unchecked(shared)
		overrideOptions(built, override)
		return nil, false
	}
	format, err := exec.FormatOf(ctx, b.registry, anchored)
	if !b.accept(cmp.Or(table.get("format"), b.doc.get("input_format"), table.at("path")), err) {
		return nil, false
	}
	if format.Access != sdk.Locator {
		built.Location = anchored.Location
	}
	before := len(b.mistakes)
	declared, owner := registry.OptionsOf(format), "format "+format.Name
	built.Options = b.options(owner, declared, own)
	built.SharedOptions = b.options(owner, declared, slices.DeleteFunc(slices.Clone(shared), func(o given) bool {
		_, found := declaration(declared, o.name)
		return !found
	}))
	overrideOptions(built, override)
	if _, err := b.registry.FormatOptions(format, built.Options, built.SharedOptions); len(b.mistakes) == before {
		b.accept(table.at("options"), err)
	}
	return declared, true
}

func overrideOptions(built *job.Source, override job.Source) {
	for name := range override.SharedOptions {
		delete(built.Options, name)
	}
	maps.Copy(built.SharedOptions, override.SharedOptions)
	maps.Copy(built.Options, override.Options)
}

// isFolderOfTables leaves an error in listing the folder to the run.
func (b *builder) isFolderOfTables(ctx context.Context, location string) bool {
	if !b.doc.hasTables() {
		return false
	}
	_, isFolder, err := dataset.Tables(ctx, location, b.registry)
	return isFolder || err != nil
}

func unchecked(options []given) map[string]string {
	named := map[string]string{}
	for _, o := range options {
		named[strings.ReplaceAll(o.name, "_", "-")] = o.value
	}
	return named
}
