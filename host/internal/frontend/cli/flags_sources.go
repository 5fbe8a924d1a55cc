package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

var errStdinTwice = errors.New("only one side can be - (standard input)")

// sourceFlags say how each side is read. They override what the job already holds.
type sourceFlags struct {
	InputFormat string   `group:"Sources:" placeholder:"NAME" help:"Read both sides in this format (see tieout plugins list)."`
	LeftFormat  string   `group:"Sources:" placeholder:"NAME" help:"Read the left side in this format."`
	RightFormat string   `group:"Sources:" placeholder:"NAME" help:"Read the right side in this format."`
	InputOption []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of both sides' formats."`
	LeftOption  []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of the left side's format."`
	RightOption []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of the right side's format."`
}

func (f *sourceFlags) apply(j *job.Job) error {
	left, right := &j.Sources[job.Left], &j.Sources[job.Right]
	if left.Location == "-" && right.Location == "-" {
		return errStdinTwice
	}
	left.Format = cmp.Or(f.LeftFormat, f.InputFormat, left.Format)
	right.Format = cmp.Or(f.RightFormat, f.InputFormat, right.Format)
	return cmp.Or(
		addOptions(&left.SharedOptions, "--input-option", f.InputOption),
		addOptions(&right.SharedOptions, "--input-option", f.InputOption),
		addOptions(&left.Options, "--left-option", f.LeftOption),
		addOptions(&right.Options, "--right-option", f.RightOption))
}

// addOptions adds K=V settings to a map that may be nil.
func addOptions(options *map[string]string, flag string, settings []string) error {
	for _, setting := range settings {
		name, value, found := strings.Cut(setting, "=")
		if !found || name == "" {
			return fmt.Errorf("%s takes NAME=VALUE", flag) // what was typed may be a secret
		}
		if *options == nil {
			*options = map[string]string{}
		}
		(*options)[name] = value
	}
	return nil
}

// dialectFlags are short ways to set the formats' commonest options.
type dialectFlags sided[dialect]

type dialect struct {
	Delimiter string `group:"Sources:" placeholder:"X" help:"Split fields at X instead of finding the separator."`
	Encoding  string `group:"Sources:" placeholder:"NAME" help:"Read text in this encoding, such as cp1252 (default: utf-8)."`
	SkipRows  string `group:"Sources:" placeholder:"N" help:"Skip this many lines above the header."`
}

func (f *dialectFlags) apply(j *job.Job) error {
	for side, own := range f.Sides.each() {
		j.Sources[side].SharedOptions, j.Sources[side].Options = f.Both.options(), own.options()
	}
	return nil
}

func (d *dialect) options() map[string]string {
	all := map[string]string{"delimiter": d.Delimiter, "encoding": d.Encoding, "skip-rows": d.SkipRows}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	return all
}
