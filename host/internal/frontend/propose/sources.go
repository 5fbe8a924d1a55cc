package propose

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

func (p *proposal) writeSource(out *page, side int, src job.Source, redact func(string) string) {
	name, sample := (&job.Job{}).SideName(side), p.samples[side]
	// value keeps a secret out of the profile by naming a variable for it.
	value := func(key, text string, secret bool) {
		if !secret && redact(text) == text {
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
	for _, option := range givenOptions(src, sample.Format) {
		value("options."+profile.Key(option.Name), option.Default, option.Secret)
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
	for _, option := range registry.OptionsOf(format) {
		if value, found := values[option.Name]; found {
			option.Default = value
			given = append(given, option)
		}
	}
	return given
}
