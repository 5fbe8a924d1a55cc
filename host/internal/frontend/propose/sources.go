package propose

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// Suspicions returns those of the samples that the profile will not settle.
func (r Request) Suspicions() (open []sdk.Suspicion) {
	p := &proposal{Request: r}
	for side := range p.Samples {
		p.skipTotals(side)
		open = append(open, p.Samples[side].Suspicions...)
	}
	return open
}

// skipTotals drops the rows that a suspicion takes for a footer, and with them the suspicion.
func (p *proposal) skipTotals(side int) {
	sample, shape := &p.Samples[side], &p.Sources[side].Shape
	for i, s := range sample.Suspicions {
		if len(s.Fix) != 1 || s.Fix[0].Name != "skip-footer" || !sample.Complete {
			continue
		}
		footer, _ := strconv.Atoi(s.Fix[0].Value) // what is no number skips nothing
		if more := footer - shape.SkipFooter; more > 0 && more < sample.Rows {
			shape.SkipFooter, sample.Rows, p.footers[side] = footer, sample.Rows-more, s.Evidence
			sample.Columns = slices.Clone(sample.Columns)
			for c, cells := range sample.Columns {
				sample.Columns[c] = cells[:sample.Rows]
			}
			sample.Suspicions = slices.Concat(sample.Suspicions[:i], sample.Suspicions[i+1:])
			return
		}
	}
}

// start writes what every profile from samples starts with.
func (p *proposal) start() *draft {
	out := newDraft(fmt.Sprintf("%s on the left and %s on the right", p.extent(job.Left), p.extent(job.Right)))
	for side := range p.Sources {
		p.writeSource(out, side)
		p.writeSuspicions(out, side)
	}
	return out
}

func (p *proposal) extent(side int) string {
	if p.Samples[side].Complete {
		return fmt.Sprintf("all %d rows", p.Samples[side].Rows)
	}
	return fmt.Sprintf("the first %d rows", p.Samples[side].Rows)
}

func (p *proposal) writeSource(out *draft, side int) {
	name, src := out.job.SideName(side), p.Sources[side]
	// value keeps a secret out of the profile by naming a variable for it.
	value := func(key, text string, secret bool) {
		if !secret && p.Redact(text) == text {
			out.line("%s = %s", key, profile.Text(text))
			return
		}
		variable := strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				return '_'
			}
			return unicode.ToUpper(r)
		}, "tieout_"+name+"_"+strings.TrimPrefix(key, "options."))
		out.comment("This holds a secret, so set it in the environment as %s.", variable)
		out.line(`%s = "${%s}"`, key, variable)
	}
	out.block(true)
	out.line("[%s]", name)
	value("path", src.Location, false)
	if src.Format != "" {
		value("format", src.Format, false)
	}
	for _, option := range givenOptions(src, p.Samples[side].Format) {
		value("options."+profile.Key(option.Name), option.Default, option.Secret)
	}
	p.writeSteps(out, side)
}

func (p *proposal) writeSteps(out *draft, side int) {
	src := p.Sources[side]
	list := func(key string, texts []string) {
		if len(texts) > 0 {
			out.line("%s = %s", key, profile.List(texts...))
		}
	}
	if src.NoHeader {
		out.line("header = false")
	}
	list("names", src.Shape.Names)
	if p.footers[side] != "" {
		out.comment("Without this, %s.", p.Redact(p.footers[side]))
	}
	if src.Shape.SkipFooter > 0 {
		out.line("skip_footer = %d", src.Shape.SkipFooter)
	}
	list("fill_down", src.Shape.FillDown)
	list("derive", src.Shape.Derive)
	list("where", src.Shape.Where)
	list("sum_duplicates", src.Shape.SumDuplicates)
	if src.Shape.DropZero {
		out.line("drop_zero = true")
	}
}

func (p *proposal) writeSuspicions(out *draft, side int) {
	sample, wording := p.Samples[side], profile.Wording(&out.job)
	for _, s := range sample.Suspicions {
		out.comment("This may be misread: %s.", p.Redact(s.Evidence))
		if len(s.Fix) > 0 {
			out.comment("If it is, try %s.", wording(s.Fix...))
		}
		out.comment("If all is well, add %s.", wording(sdk.Setting{Name: "dismiss", Value: s.Kind}))
	}
	if sample.Format.Text && slices.ContainsFunc(p.columns[side], func(c *column) bool { return !c.isUTF8() }) {
		out.comment("Some of this text is not UTF-8. Name its encoding, such as:")
		out.comment(`encoding = "cp1252"`)
	}
}

// givenOptions returns the options that a source was given, each with its value as the Default.
func givenOptions(src job.Source, format sdk.Format) (given []sdk.Option) {
	values := map[string]string{}
	maps.Copy(values, src.SharedOptions)
	maps.Copy(values, src.Options)
	if format.Name == "" { // a folder, whose tables each have their own
		for _, name := range slices.Sorted(maps.Keys(values)) {
			given = append(given, sdk.Option{Name: name, Default: values[name]})
		}
		return given
	}
	for _, option := range registry.OptionsOf(format) {
		if value, found := values[option.Name]; found {
			option.Default = value
			given = append(given, option)
		}
	}
	return given
}
