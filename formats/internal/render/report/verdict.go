package report

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// addVerdict words the run's verdict. It comes last, when every part has given its reasons.
func (b *builder) addVerdict() {
	b.Command, b.Title, b.Passed = b.run.Command, b.message(b.run.Title), b.run.Verdict.Passed
	b.Headline = b.headline()
	if unseen := b.notCompared(); b.Passed && unseen != nil {
		b.Caveat = phrase.Of(" (not compared: ", phrase.Join(unseen, "; "), ")")
	}
	if len(b.Reasons) > b.Names {
		b.Reasons = append(b.Reasons[:b.Names], phrase.Of("More follows below."))
	}
	for _, s := range first(b.run.Suspicions, b.Lines) {
		// The advice comes last, and must not be cut off by a long piece of evidence.
		s.Evidence = b.message(s.Evidence).String()
		b.Suspicions = append(b.Suspicions, phrase.Of("Possible misreading: ", phrase.Message(SuspicionText(s), 2*b.Message)))
	}
	if more := len(b.run.Suspicions) - len(b.Suspicions); more > 0 {
		b.Suspicions = append(b.Suspicions, phrase.Of("And ", phrase.Count(more, "more possible misreading"), "."))
	}
	if !b.Passed && !slices.ContainsFunc(b.Tests, func(t Test) bool { return t.Failure != nil }) {
		b.Tests = append(b.Tests, Test{Suite: "verdict", Name: phrase.Of("the sides tie out"), Failure: b.Headline})
	}
}

func (b *builder) headline() phrase.Phrase {
	out, failed := b.run, countOf(b.run.Checks, func(c sdk.Check) bool { return !c.Passed })
	switch {
	case out.Collection != nil && (failed == 0 || slices.ContainsFunc(out.Collection.Tables, tableFailed)):
		return b.collectionHeadline()
	case failed > 0:
		return phrase.Of(failed, " of ", phrase.Count(len(out.Checks), "check"), " failed")
	case len(out.Checks) > 0:
		return phrase.Of(len(out.Checks), " of ", phrase.Count(len(out.Checks), "check"), " passed")
	case out.Match != nil && (out.Match.Differs || b.Passed):
		return b.matchHeadline()
	case !b.Passed:
		return phrase.Of("Differences found")
	case out.Rows != nil && out.Rows.Sample.Requested > 0:
		return phrase.Of("No differences in the sample")
	case out.Rows == nil && out.Bridges == nil && len(out.Summaries) == 0:
		return phrase.Of("Nothing was compared")
	case out.Rows == nil:
		return phrase.Of("No differences in the figures compared")
	}
	return phrase.Of("No differences")
}

// notCompared names what the run, or any of its tables, did not look at.
func (b *builder) notCompared() (unseen []phrase.Phrase) {
	var ignored, oneSided []string
	var leftOut int64
	var sampled, summed bool
	for _, out := range comparedIn(b.run) {
		leftOut += out.Inputs[0].LeftOut + out.Inputs[1].LeftOut
		if d := out.Rows; d != nil {
			ignored = append(ignored, d.IgnoredColumns...)
			oneSided = append(append(oneSided, d.OnlyLeftColumns...), d.OnlyRightColumns...)
			sampled, summed = sampled || d.Sample.Requested > 0, summed || len(d.SummedColumns) > 0
		}
	}
	name := func(kind string, columns []string) {
		if columns = distinct(columns); len(columns) > 0 {
			unseen = append(unseen, phrase.Of(phrase.Plural(len(columns), kind)+" ", b.list(columns)))
		}
	}
	if c := b.run.Collection; c != nil {
		name("ignored table", c.Ignored)
	}
	name("ignored column", ignored)
	name("one-sided column", oneSided)
	if summed {
		unseen = append(unseen, phrase.Of("columns that were not summed"))
	}
	if leftOut > 0 {
		unseen = append(unseen, phrase.Of(phrase.Count(leftOut, "row"), " left out"))
	}
	if sampled {
		unseen = append(unseen, phrase.Of("rows outside the sample"))
	}
	return unseen
}

// SuspicionText words a suspicion as one sentence, without its full stop.
func SuspicionText(s sdk.Suspicion) string {
	text := strings.TrimPrefix(s.Side+": ", ": ") + s.Evidence
	if s.Advice != "" {
		text += "; try " + s.Advice
	}
	return text
}

func countOf[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// A tally is a count and what it counts, as in "2 rows only in left".
type tally struct {
	n          int64
	noun, tail string
}

// nonzero lists the tallies that count something.
func nonzero(tallies ...tally) phrase.Phrase {
	var found []phrase.Phrase
	for _, t := range tallies {
		if t.n > 0 {
			found = append(found, phrase.Of(phrase.Count(t.n, t.noun), t.tail))
		}
	}
	return phrase.Join(found, ", ")
}
