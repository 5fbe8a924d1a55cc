package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
)

// compareFlags are the flags that compare shares with Fastmash.
type compareFlags struct {
	CSV            bool   `group:"Records:" name:"csv" help:"Read and write CSV."`
	CSVIn          bool   `group:"Records:" name:"csv-in" help:"Read strict CSV instead of tab-separated text."`
	CSVOut         bool   `group:"Records:" name:"csv-out" help:"Write CSV."`
	FieldSeparator string `group:"Records:" short:"t" placeholder:"X" help:"Split and join fields at this byte (default: tab)."`
	Whitespace     bool   `group:"Records:" short:"W" help:"Split fields at runs of spaces and tabs."`
	ZeroTerminated bool   `group:"Records:" short:"z" help:"End records with NUL instead of a line feed."`
	SkipComments   bool   `group:"Records:" short:"C" help:"Skip records that start with # or a semicolon."`
	Headers        bool   `group:"Records:" short:"H" help:"Read a header from each file, and write one."`
	HeaderIn       bool   `group:"Records:" help:"Read a header from each file."`
	HeaderOut      bool   `group:"Records:" help:"Write a header."`

	Group      *string `group:"Summaries:" short:"g" placeholder:"FIELDS" help:"Summarise each value of these key fields."`
	IgnoreCase bool    `group:"Summaries:" short:"i" help:"Fold A to Z in keys and in countunique."`
	Narm       bool    `group:"Summaries:" help:"Omit the values NA, N/A and NaN."`

	OutputDelimiter string   `group:"Outputs:" placeholder:"X" help:"Join the report's fields with this byte."`
	Round           string   `group:"Outputs:" short:"R" placeholder:"N" help:"Print numbers with N decimal places."`
	Format          string   `group:"Outputs:" placeholder:"FORMAT" help:"Print numbers in this printf format (default: %.14g)."`
	ResultName      []string `group:"Outputs:" placeholder:"I:NAME" sep:"none" help:"Label result I as NAME."`

	// These have no effect.
	Sort    bool   `hidden:"" short:"s"`
	Color   string `hidden:""`
	NoColor bool   `hidden:""`

	// These are refused.
	Full              bool   `hidden:"" short:"f"`
	NoStrict          bool   `hidden:""`
	Vnlog             bool   `hidden:""`
	Filler            string `hidden:"" short:"F"`
	CollapseDelimiter string `hidden:"" short:"c"`
	Seed              string `hidden:"" short:"S"`
	SortCmd           string `hidden:""`

	// observe fills in the rest.
	given        []string
	splitAtBlank bool
	joinAt       string
	numberFormat string
	resultNames  []resultName
}

type resultName struct {
	index uint64
	name  string
}

// observe checks every value given, and settles the pairs of flags of which the later wins.
func (f *compareFlags) observe(flag, value string) error {
	// Fastmash reads --output as short for --output-delimiter, so one byte keeps that meaning.
	if flag == "output" && len(value) == 1 {
		flag = "output-delimiter"
	}
	f.given = append(f.given, flag)
	switch flag {
	case "whitespace":
		f.splitAtBlank = true
	case "field-separator":
		f.splitAtBlank = false
		return checkOneByte(value)
	case "output-delimiter":
		f.joinAt = value
		return checkOneByte(value)
	case "collapse-delimiter":
		return checkOneByte(value)
	case "format":
		f.numberFormat = value
		_, err := number.ParseFormat(value)
		return err
	case "round":
		places, err := strconv.ParseUint(unsigned(value), 10, 64)
		if err != nil || places < 1 || places > 50 {
			return fmt.Errorf("%q is not a number from 1 to 50", value)
		}
		f.numberFormat = fmt.Sprintf("%%.%df", places)
	case "result-name":
		return f.addResultName(value)
	case "color":
		if value != "auto" && value != "always" && value != "never" {
			return fmt.Errorf("%q is not auto, always or never", value)
		}
	case "seed":
		if _, err := strconv.ParseUint(unsigned(value), 10, 64); value != "" && errors.Is(err, strconv.ErrSyntax) {
			return fmt.Errorf("%q is not a whole number", value)
		}
	}
	return nil
}

// unsigned drops what C's strtoul allows before the digits of a positive number.
func unsigned(value string) string {
	return strings.TrimPrefix(strings.TrimLeft(value, " \t\n\v\f\r"), "+")
}

func checkOneByte(value string) error {
	if len(value) != 1 {
		return fmt.Errorf("%q is not a single byte", value)
	}
	return nil
}

func (f *compareFlags) addResultName(value string) error {
	digits, name, _ := strings.Cut(value, ":")
	index, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || index == 0 || name == "" {
		return fmt.Errorf("%q is not a result's number, a colon and a name", value)
	}
	if slices.ContainsFunc(f.resultNames, func(r resultName) bool { return r.index == index }) {
		return fmt.Errorf("result %d is named twice", index)
	}
	f.resultNames = append(f.resultNames, resultName{index, name})
	return nil
}

// firstGiven returns the first of some flags, separated by spaces, that the command line has.
func (f *compareFlags) firstGiven(flags string) string {
	for flag := range strings.FieldsSeq(flags) {
		if slices.Contains(f.given, flag) {
			return flag
		}
	}
	return ""
}

func (f *compareFlags) checkConflicts() error {
	for _, conflict := range [][2]string{
		{"csv csv-in", "field-separator whitespace skip-comments"},
		{"csv csv-in csv-out", "zero-terminated vnlog"},
		{"csv csv-out", "output-delimiter"},
	} {
		if a, b := f.firstGiven(conflict[0]), f.firstGiven(conflict[1]); a != "" && b != "" {
			return usagef("--%s cannot be combined with --%s", a, b)
		}
	}
	return nil
}

func (f *compareFlags) checkRefused() error {
	if flag := f.firstGiven("full no-strict filler collapse-delimiter seed vnlog sort-cmd"); flag != "" {
		return fmt.Errorf("%w: --%s does not apply to compare", sdk.ErrRefused, flag)
	}
	return nil
}

func (f *compareFlags) headerIn() bool  { return f.Headers || f.HeaderIn }
func (f *compareFlags) headerOut() bool { return f.Headers || f.HeaderOut }

func (f *compareFlags) delimiter() string {
	switch {
	case f.joinAt != "" && f.joinAt != "\xff": // Fastmash reads that byte as none
		return f.joinAt
	case f.splitAtBlank:
		return "\t"
	}
	return cmp.Or(f.FieldSeparator, "\t")
}

func (f *compareFlags) terminator() string {
	if f.ZeroTerminated {
		return "\x00"
	}
	return "\n"
}

// report is the output that the flags describe.
func (f *compareFlags) report(format string, workers *int) job.Output {
	options := map[string]string{"header": strconv.FormatBool(f.headerOut())}
	if workers != nil {
		options["workers"] = strconv.Itoa(*workers)
	}
	switch {
	case format == "csv" || format == "" && (f.CSV || f.CSVOut):
		options["quote-empty"] = "true"
		return job.Output{Format: "csv", Options: options}
	case format == "text" || format == "":
		options["delimiter"], options["zero-terminated"] = f.delimiter(), strconv.FormatBool(f.ZeroTerminated)
		return job.Output{Format: "text", Options: options}
	}
	return job.Output{Format: format}
}

// describe completes a source with the format and the options that the flags give it.
func (f *compareFlags) describe(source *job.Source, usesNames bool) {
	if source.Format == "" {
		if source.Format = "text"; f.CSV || f.CSVIn {
			source.Format = "csv"
		}
	}
	source.NoHeader = !f.headerIn() && (source.IsStrict() || !usesNames)
	options := map[string]string{}
	switch source.Format {
	case "text":
		for name, on := range map[string]bool{"whitespace": f.splitAtBlank, "zero-terminated": f.ZeroTerminated, "skip-comments": f.SkipComments} {
			if on {
				options[name] = "true"
			}
		}
		if f.FieldSeparator != "" && !f.splitAtBlank {
			options["separator"] = f.FieldSeparator
		}
	case "delimited":
		if f.FieldSeparator != "" {
			options["delimiter"] = f.FieldSeparator
		}
	}
	maps.Copy(options, source.Options)
	source.Options = options
}
