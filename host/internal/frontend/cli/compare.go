package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/compat/fastmash"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
)

func compareCommand() command {
	return command{
		name:    job.Compare,
		summary: "Compare sums, means and other summaries of two files, key by key",
		usage:   []string{"[flags] BEFORE AFTER [rank RESULT [absolute|percent] [limit N]] OPERATION FIELDS ..."},
		details: compareDetails,
		examples: []string{
			"tieout compare --csv -H -g region before.csv after.csv sum amount mean quantity",
			"tieout compare --csv -H -g product before.csv after.csv rank 1 percent limit 10 sum amount",
			"producer | tieout compare before.tsv - median 2 perc:95 2 wmean 2:3",
		},
		abbreviated: strings.Fields(`help version field-separator whitespace zero-terminated skip-comments
			group ignore-case sort header-in header-out headers narm output-delimiter round format
			full filler collapse-delimiter seed no-strict vnlog sort-cmd`),
		grammar: func() grammar { return &compareGrammar{} },
	}
}

func compareDetails(a *app) string {
	var operations []string
	for _, op := range a.registry.Operations() {
		operations = append(operations, fmt.Sprintf("%-12s  %s", op.Name, op.Help))
	}
	return paragraphs(indented("Operations:", operations),
		"FIELDS is a number from 1, a name from the header, a list (2,price), a range (2-4)\n"+
			"or, for an operation on two fields, a pair (price:quantity). rank orders the report\n"+
			"by the size of the change in one result, counted from 1.")
}

type compareGrammar struct {
	Before     string   `arg:"" help:"The earlier file, or - for stdin."`
	After      string   `arg:"" help:"The later file, or - for stdin."`
	Operations []string `arg:"" optional:"" help:"An optional ranking, then operations and their fields."`

	compareFlags
	sourceFlags
	outputFlags
	resourceFlags
}

// run makes its checks in a fixed order, since the first to fail decides the exit status.
func (g *compareGrammar) run(ctx context.Context, a *app) error {
	if len(g.Output) == 1 {
		g.Output = "" // it was the delimiter
	}
	summary, err := g.summary(a.registry.Operations())
	if err != nil {
		return usageError{err}
	}
	j := &job.Job{
		Command: job.Compare,
		Sources: [2]job.Source{{Location: g.Before}, {Location: g.After}},
		Outputs: []job.Output{g.report(g.OutputFormat, g.Workers)},
	}
	if err := cmp.Or(applyFlags(j, &g.sourceFlags, &g.outputFlags, &g.resourceFlags), g.checkConflicts()); err != nil {
		return err
	}
	if err := cmp.Or(g.checkRefused(), fastmash.RefuseOperations(summary.Results, a.registry.Operations())); err != nil {
		return err
	}
	for side := range j.Sources {
		g.describe(&j.Sources[side], len(summary.Names(side)) > 0)
	}
	if err := cmp.Or(checkNames(&summary, j), g.nameResults(&summary, j), useLocale(&summary)); err != nil {
		return err
	}
	summary.WarnOfKeys = isTerminal(a.stderr) && (j.Sources[job.Left].IsStrict() || j.Sources[job.Right].IsStrict())
	j.Summaries = []job.Summary{summary}
	return a.execute(ctx, j)
}

// summary reads the operands that follow the paths, and then the key.
func (g *compareGrammar) summary(known []sdk.Operation) (s job.Summary, err error) {
	s = job.Summary{IgnoreCase: g.IgnoreCase, OmitMissing: g.Narm, NumberFormat: g.numberFormat, Labelled: g.headerOut()}
	if g.Before == "-" && g.After == "-" {
		return s, errStdinTwice
	}
	words := operands(g.Operations)
	if s.Rank, err = words.rank(); err != nil {
		return s, err
	}
	if s.Results, err = fastmash.ParseOperations(strings.Join(words, " "), known); err != nil {
		return s, words.adviseOnSpaces(err, known)
	}
	if s.Rank.Result > len(s.Results) {
		return s, fmt.Errorf("rank points past the last result, which is number %d", len(s.Results))
	}
	if g.Group != nil {
		if s.By, err = fastmash.ParseKey(*g.Group); err != nil {
			return s, fmt.Errorf("--group: %w", err)
		}
	}
	return s, nil
}

// operands are the words still to be read.
type operands []string

func (o *operands) skip(word string) bool {
	if len(*o) == 0 || (*o)[0] != word {
		return false
	}
	*o = (*o)[1:]
	return true
}

func (o *operands) positive(after string) (uint64, error) {
	if len(*o) > 0 {
		if n, err := strconv.ParseUint((*o)[0], 10, 64); err == nil && n > 0 {
			*o = (*o)[1:]
			return n, nil
		}
	}
	return 0, fmt.Errorf("%s must be followed by a whole number from 1", after)
}

func (o *operands) rank() (rank job.Rank, err error) {
	if !o.skip("rank") {
		return rank, nil
	}
	result, err := o.positive("rank")
	if err != nil {
		return rank, err
	}
	rank.Result = int(min(result, math.MaxInt))
	rank.Percent = !o.skip("absolute") && o.skip("percent")
	if o.skip("limit") {
		rank.Limit, err = o.positive("limit")
	}
	return rank, err
}

// adviseOnSpaces adds to an error that escaping the spaces in one word would cure.
func (o operands) adviseOnSpaces(err error, known []sdk.Operation) error {
	for i, word := range o {
		if !strings.Contains(strings.TrimSpace(word), " ") {
			continue
		}
		escaped := slices.Clone(o)
		escaped[i] = job.EscapeName(word)
		if _, still := fastmash.ParseOperations(strings.Join(escaped, " "), known); still == nil {
			return fmt.Errorf("%w\nif %q is one column's name, write '%s'", err, word, escaped[i])
		}
	}
	return err
}

func useLocale(s *job.Summary) error {
	locale, err := number.LocaleFromEnv(os.Getenv)
	s.Locale = job.Locale(locale)
	if err == nil && s.IgnoreCase {
		return number.CheckIgnoreCase(os.Getenv)
	}
	return err
}

func checkNames(s *job.Summary, j *job.Job) error {
	if names := s.Names(job.Left); len(names) > 0 && (j.Sources[job.Left].NoHeader || j.Sources[job.Right].NoHeader) {
		return fmt.Errorf("the field name %q needs an input header: add -H or --header-in", names[0])
	}
	return nil
}

func (g *compareGrammar) nameResults(s *job.Summary, j *job.Job) error {
	report := j.Outputs[0]
	plain := report.Format == "text" || report.Format == "csv"
	for _, given := range g.resultNames {
		switch {
		case plain && !g.headerOut() && g.Sink == "":
			return errors.New("--result-name needs an output header: add -H or --header-out")
		case given.index > uint64(len(s.Results)):
			return fmt.Errorf("--result-name %d points past the last result, which is number %d", given.index, len(s.Results))
		case report.Format == "text" && (strings.Contains(given.name, g.delimiter()) || strings.Contains(given.name, g.terminator())):
			return fmt.Errorf("--result-name %q holds the output delimiter or the record terminator", given.name)
		}
		s.Results[given.index-1].Name = given.name
	}
	return nil
}
