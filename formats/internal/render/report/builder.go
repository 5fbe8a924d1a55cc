package report

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// A builder fills a report, one section after another.
type builder struct {
	Report
	Limits
	run *sdk.Output
	// collection is the whole run, if run is one of its tables.
	collection *sdk.Output
	current    *Section
}

// New builds the report of a run.
func New(ctx context.Context, out *sdk.Output, l Limits) (*Report, error) {
	b := &builder{Limits: l, run: out}
	steps := []func(context.Context) error{infallible(b.addChecks), infallible(b.addInputs), b.addResults}
	switch {
	case out.Match != nil:
		steps = []func(context.Context) error{b.addStatement, infallible(b.addChecks), b.addOpenItems, b.addResults, infallible(b.addInputs)}
	case out.Collection != nil:
		steps = []func(context.Context) error{b.addCollection, infallible(b.addChecks), infallible(b.addInputs)}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	b.addEvidence()
	b.addFiles()
	b.addVerdict()
	return &b.Report, nil
}

func infallible(add func()) func(context.Context) error {
	return func(context.Context) error { add(); return nil }
}

// addResults adds what the row diff, the bridges and the summaries found.
func (b *builder) addResults(ctx context.Context) error {
	rows := b.run.Rows
	if rows != nil {
		b.addCounts(rows)
	}
	if err := b.addBridges(ctx); err != nil {
		return err
	}
	if err := b.addSummaries(ctx); err != nil || rows == nil {
		return err
	}
	b.addColumns(rows)
	return b.addExamples(ctx, rows)
}

func (b *builder) section(title ...any) *Section {
	b.current = &Section{Title: phrase.Of(title...)}
	b.Sections = append(b.Sections, b.current)
	return b.current
}

func (b *builder) add(next Block)    { b.current.Blocks = append(b.current.Blocks, next) }
func (b *builder) note(parts ...any) { b.add(Block{Text: phrase.Of(parts...)}) }
func (b *builder) grid(g *Grid)      { b.add(Block{Grid: g}) }

// conclude adds a sentence to the verdict, once.
func (b *builder) conclude(parts ...any) {
	reason := phrase.Of(parts...)
	if !slices.ContainsFunc(b.Reasons, func(r phrase.Phrase) bool { return slices.Equal(r, reason) }) {
		b.Reasons = append(b.Reasons, reason)
	}
}

// omit says, in the current section, that something was left out.
func (b *builder) omit(parts ...any) {
	b.add(Block{Text: phrase.Of(parts...), Style: Omission})
	b.Omissions = append(b.Omissions, phrase.Of(b.current.Title, ": ", phrase.Of(parts...)))
}

// omitBeyond says so if fewer than all of something are shown, and then adds any advice.
func omitBeyond[N int | int64](b *builder, shown int, total N, what string, advice ...any) {
	if N(shown) < total {
		b.omit("Showing ", shown, " of ", total, " "+what+".", phrase.Of(advice...))
	}
}

// test records a statement about the current section, with the reason why it may be false. In a
// run with checks, a difference that they allow is no failure, so they are the only tests.
func (b *builder) test(suite string, name phrase.Phrase, failed bool, failure phrase.Phrase) {
	if !failed {
		failure = nil
	}
	if len(b.run.Checks) == 0 {
		b.Tests = append(b.Tests, Test{Suite: suite, Name: name, Failure: failure, Detail: b.current})
	}
}

func (b *builder) whole() *sdk.Output {
	if b.collection != nil {
		return b.collection
	}
	return b.run
}

// setting names a flag, or in a profile's report the key that stands for it.
func (b *builder) setting(flag, key string) phrase.Phrase {
	if b.whole().Command == "run" {
		return b.message(key)
	}
	return b.message(flag)
}

// whereAll says which file holds the whole of a result table. A terminal's reader knows.
func (b *builder) whereAll(table string) phrase.Phrase {
	files, file := b.whole().Files, b.message(table+".csv")
	i := slices.IndexFunc(files, func(f sdk.ResultFile) bool { return f.Name == table })
	switch {
	case !b.Standalone:
		return nil
	case len(files) > 0 && b.collection != nil:
		return phrase.Of(" All are in ", file, ", in this table's folder of result files.")
	case i >= 0:
		return phrase.Of(" All are in ", b.message(files[i].Path), ".")
	}
	return phrase.Of(" A run with ", b.setting("--output-dir", "[[output]] dir"), " writes them all to ", file, ".")
}

// words makes a name such as no_candidate or skip-footer read as text.
func (b *builder) words(name string) string {
	return strings.NewReplacer("_", " ", "-", " ").Replace(phrase.Message(name, b.Message).String())
}
