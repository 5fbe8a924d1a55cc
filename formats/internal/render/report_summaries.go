package render

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

func (b *builder) addSummaries(ctx context.Context) error {
	shown := first(b.run.Summaries, b.parts)
	for i := range shown {
		if err := b.addSummary(ctx, &shown[i]); err != nil {
			return err
		}
	}
	omitBeyond(b, len(shown), len(b.run.Summaries), "summaries")
	return nil
}

// A survey is what one pass over a summary finds.
type survey struct {
	groups, changed, added, removed int64
	ranked                          bool
	places                          []int // the decimal places that each result deserves
	// movers has the positions of the rows to show when there is no room for all.
	movers ranking[int64]
}

func (b *builder) surveyOf(ctx context.Context, s sdk.Summary, room int) (*survey, error) {
	// The user's number format may round a change away.
	if i := slices.IndexFunc(b.run.Tables, func(t sdk.Table) bool { return t.Name == s.Table.Name }); i >= 0 {
		s.Table = b.run.Tables[i]
	}
	v := &survey{places: make([]int, len(s.Results))}
	for row, err := range b.shownRows(ctx, &s) {
		if err != nil {
			return nil, err
		}
		v.ranked = v.ranked || row.control[rankColumn] != ""
		for i := range v.places {
			v.places[i] = max(v.places[i], placesOf(row.result(i)[beforeColumn]), placesOf(row.result(i)[afterColumn]))
		}
		score := v.count(row)
		if v.ranked {
			score = 0 // the user's ranking stands
		}
		v.movers.offer(score, room, func() int64 { return v.groups })
		v.groups++
	}
	return v, nil
}

// shownRows gives a profile's rows without the residue of summing equal amounts in another order.
func (b *builder) shownRows(ctx context.Context, s *sdk.Summary) iter.Seq2[summaryRow, error] {
	if b.run.Command != "run" {
		return summaryRows(ctx, s)
	}
	return func(yield func(summaryRow, error) bool) {
		for row, err := range summaryRows(ctx, s) {
			for result := range slices.Chunk(row.results, resultColumns) {
				dropResidue(result, s.Differs)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// count tallies a row and returns how far its first result moved.
func (v *survey) count(row summaryRow) float64 {
	lead := row.result(0)
	switch row.control[presenceColumn] {
	case "added":
		v.added++
	case "removed":
		v.removed++
	default:
		if !row.changed() {
			return 0
		}
		v.changed++
		return max(magnitude(lead[differenceColumn]), math.SmallestNonzeroFloat64)
	}
	return max(magnitude(lead[beforeColumn]+lead[afterColumn]), math.SmallestNonzeroFloat64) // one is empty
}

func (r summaryRow) changed() bool {
	for result := range slices.Chunk(r.results, resultColumns) {
		if result[beforeColumn] != result[afterColumn] && !isZero(result[differenceColumn]) {
			return true
		}
	}
	return false
}

func (b *builder) addSummary(ctx context.Context, s *sdk.Summary) error {
	subject := b.list(s.Results)
	if by := summaryKey(s); len(by) > 0 {
		subject = say(subject, " by ", b.list(by))
	}
	if len(b.run.Summaries) > 1 {
		subject = say(subject, " (", b.value(s.Name), ")")
	}
	b.section("Summary of ", subject)
	results := s.Results
	if !b.everyKey {
		results = first(results, b.names)
	}
	v, err := b.surveyOf(ctx, *s, max(b.lines/len(results), 1))
	if err != nil {
		return err
	}
	outcome := v.outcome(s)
	b.conclude(outcome, " in ", subject, ".")
	b.find("summaries", say("nothing changed in ", subject), s.Differs, outcome)
	if v.groups == 0 {
		b.note("Neither side has any rows.")
		return nil
	}
	layout := summaryLayout{b.limits, results, v.places, v.ranked, v.added+v.removed > 0}
	if s.Formatted {
		layout.places = nil
	}
	if b.everyKey || int64(len(v.movers.items)) == v.groups {
		b.add(block{grid: layout.whole(s, b.shownRows(ctx, s))})
	} else if err := b.addMovers(ctx, s, v, layout); err != nil {
		return err
	}
	omitBeyond(b, len(results), len(s.Results), "results")
	if !b.everyKey {
		omitBeyond(b, min(b.columns, s.Table.Keys), s.Table.Keys, "key columns")
	}
	return nil
}

func (v *survey) outcome(s *sdk.Summary) phrase {
	var found []phrase
	for i, n := range []int64{v.changed, v.added, v.removed} {
		if n > 0 {
			found = append(found, say(count(n, "group"), [...]string{" changed", " added", " removed"}[i]))
		}
	}
	switch {
	case !s.Differs:
		return say("No change")
	case s.Table.Keys == 0 || len(found) == 0:
		return say("A change")
	}
	return join(found, ", ")
}

func (b *builder) addMovers(ctx context.Context, s *sdk.Summary, v *survey, layout summaryLayout) error {
	places := map[int64]int{}
	for place, position := range v.movers.items {
		places[position] = place
	}
	lines := make([][][]cell, len(places))
	position := int64(0)
	for row, err := range b.shownRows(ctx, s) {
		if err != nil {
			return err
		}
		if place, shown := places[position]; shown {
			lines[place] = layout.lines(row)
		}
		position++
	}
	g := layout.grid(s)
	if g.caption = say("Largest movers in ", b.value(s.Results[0])); v.ranked {
		g.caption = say("Highest ranked")
	}
	b.grid(g, slices.Concat(lines...))
	omitBeyond(b, len(lines), v.groups, "groups")
	return nil
}

// A summaryLayout gives each result of each key a line.
type summaryLayout struct {
	limits
	results          []string
	places           []int // nil to show figures as they come
	ranked, oneSided bool
}

func (l summaryLayout) keys(all []string) []string {
	if l.everyKey {
		return all
	}
	return first(all, l.columns)
}

func (l summaryLayout) grid(s *sdk.Summary) (g grid) {
	if l.ranked {
		g.headings = headings("Rank")
	}
	for _, name := range l.keys(summaryKey(s)) {
		g.headings = append(g.headings, heading{name: l.value(name)})
	}
	if len(l.results) > 1 || len(g.headings) == 0 {
		g.headings = append(g.headings, headings("Result")...)
	}
	g.labels = len(g.headings)
	g.headings = append(g.headings, headings("Before", "After", "Difference", "Percent")...)
	if l.oneSided {
		g.headings = append(g.headings, headings("Presence")...)
	}
	return g
}

func (l summaryLayout) whole(s *sdk.Summary, rows iter.Seq2[summaryRow, error]) *grid {
	g := l.grid(s)
	g.rows = func(yield func([]cell, error) bool) {
		for row, err := range rows {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, line := range l.lines(row) {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
	return &g
}

func (l summaryLayout) lines(row summaryRow) (lines [][]cell) {
	var labels []cell
	if l.ranked {
		labels = cells(row.control[rankColumn])
	}
	for _, field := range l.keys(row.key) {
		labels = append(labels, cell{text: l.value(field)})
	}
	for i, name := range l.results {
		line, result := slices.Clone(labels), row.result(i)
		if len(l.results) > 1 || len(labels) == 0 {
			line = append(line, cell{text: l.value(name)})
		}
		if l.places != nil {
			result = readable(result, l.places[i])
		}
		line = append(line, l.number(result[beforeColumn], ""), l.number(result[afterColumn], ""),
			l.number(result[differenceColumn], result[differenceStateColumn]), l.number(result[percentageColumn], result[percentageStateColumn]))
		if l.oneSided {
			line = append(line, cell{text: say(row.control[presenceColumn])})
		}
		lines = append(lines, line)
	}
	return lines
}

// number shows a figure in the user's own format, or else why there is none.
func (l summaryLayout) number(formatted, state string) cell {
	if formatted == "" && state != "not_matched" {
		return cell{say(strings.ReplaceAll(state, "_", " ")), asideMark}
	}
	shown := l.sentence(strings.TrimSpace(formatted))
	if isNumber(formatted) {
		shown = say(shown.String())
	}
	return cell{text: shown}
}
