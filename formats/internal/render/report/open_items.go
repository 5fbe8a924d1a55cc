package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// addOpenItems adds what a match left open, what might settle it, and what each pass did.
func (b *builder) addOpenItems(ctx context.Context) error {
	m := b.run.Match
	if m.Left.Open+m.Right.Open > 0 {
		b.addAges(m)
	}
	if err := b.addOpenSide(ctx, "left", &m.Left, b.run.Inputs[0].Location); err != nil {
		return err
	}
	if err := b.addOpenSide(ctx, "right", &m.Right, b.run.Inputs[1].Location); err != nil {
		return err
	}
	if err := b.addSuggestions(ctx, m); err != nil {
		return err
	}
	b.addPasses(m)
	return nil
}

func (b *builder) addAges(m *sdk.Match) {
	if b.section("Open items by age").Scope = true; m.AsOf != "" {
		b.current.Title = phrase.Of(b.current.Title, ", as of "+m.AsOf)
	}
	aligned := alignerOf(m.Statement.OpenLeft, m.Statement.OpenRight)
	line := func(style Style, name string, left, right sdk.Term) []Cell {
		return styled(style, name, left.Rows, b.amount(aligned(left.Amount)), right.Rows, b.amount(aligned(right.Amount)))
	}
	var lines [][]Cell
	for i, name := range []string{"Up to 30 days", "31 to 60 days", "61 to 90 days", "Over 90 days", "No date"} {
		left, right := m.Left.Ages[i], m.Right.Ages[i]
		if dated := i < 4; dated && m.AsOf != "" || left.Rows+right.Rows > 0 {
			lines = append(lines, line(Plain, name, left, right))
		}
	}
	lines = append(lines, line(Total, "All", sdk.Term{Amount: m.Statement.OpenLeft, Rows: m.Left.Open}, sdk.Term{Amount: m.Statement.OpenRight, Rows: m.Right.Open}))
	b.grid(Grid{Headings: headings("Age", "Left rows", "Left amount", "Right rows", "Right amount"), Labels: 1}.with(lines))
}

func (b *builder) addOpenSide(ctx context.Context, name string, side *sdk.MatchSide, source string) error {
	if side.Open > 0 {
		oldest := ranking[sdk.Item]{limit: 2 * b.Examples}
		for item, err := range side.OpenItems {
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				return err
			}
			age := float64(item.AgeDays)
			if item.Date == "" {
				age = math.Inf(-1)
			}
			oldest.offer(age, func() sdk.Item {
				kept := *item
				kept.Group = slices.Clone(item.Group)
				return kept
			})
		}
		b.section("Open in " + name)
		b.addItems(oldest.items(), side.Open, "open_"+name, source)
	}
	b.test("match", phrase.Of("no row is open in "+name), side.Open > 0, phrase.Count(side.Open, "open item"))
	return nil
}

func (b *builder) addItems(items []sdk.Item, total int64, table, source string) {
	var lines [][]Cell
	for _, item := range items {
		var days any = ""
		if item.Date != "" {
			days = item.AgeDays
		}
		line := cells(item.Date, b.list(item.Group), b.optional(item.Reference), b.itemAmount(item.Amount), b.optional(item.Text), days, b.words(item.Reason))
		if line = append(line, rowNumber(item.Row), Cell{}); item.Source != source {
			line[len(line)-1].Text = b.message(item.Source)
		}
		lines = append(lines, line)
	}
	g := Grid{Headings: headings("Date", b.list(b.run.Match.By), "Reference", "Amount", "Text", "Days", "Reason", "Row", "From"), Labels: 3}
	g.Search = b.searchOf(len(lines), len(items), total, "open items", table)
	b.grid(g.withoutEmptyColumns(lines))
	omitBeyond(b, len(items), total, "open items, oldest first", b.whereAll(table))
}

// itemAmount has as many places as the totals, so that a column lines up.
func (b *builder) itemAmount(amount string) phrase.Phrase {
	s := b.run.Match.Statement
	return b.amount(alignerOf(s.LeftTotal, s.RightTotal)(amount))
}

// searchOf returns a filter for a list too long to take in, of which a result table has the whole.
func (b *builder) searchOf(lines, shown int, total int64, what, table string) *Search {
	switch {
	case int64(shown) < total:
		return &Search{Rest: phrase.Of("This page holds only ", shown, " of ", total, " "+what+".", b.whereAll(table))}
	case lines > glanceLines:
		return &Search{}
	}
	return nil
}

func (b *builder) addSuggestions(ctx context.Context, m *sdk.Match) error {
	if m.SuggestionCount == 0 {
		return nil
	}
	var lines [][]Cell
	shown := 0
	for s, err := range m.Suggestions {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		lines = append(lines, b.suggestionLines(s)...)
		if shown++; shown == b.Examples || len(lines) >= 3*b.Examples {
			break
		}
	}
	g := Grid{Headings: headings("Match", "Reason"), Labels: 2}
	for _, side := range []string{"left", "right"} {
		for _, name := range []string{"Row", "Date", "Details", "Amount"} {
			g.Headings = append(g.Headings, Heading{phrase.Of(name), side})
		}
	}
	g.Headings = append(g.Headings, headings("Difference")...)
	g.Search = b.searchOf(len(lines), shown, m.SuggestionCount, "suggestions", "suggestions")
	b.section("Suggestions, not matched")
	b.grid(g.withoutEmptyColumns(lines))
	omitBeyond(b, shown, m.SuggestionCount, "suggestions", b.whereAll("suggestions"))
	return nil
}

// suggestionLines sets a suggestion's left rows beside its right rows.
func (b *builder) suggestionLines(s *sdk.Suggestion) (lines [][]Cell) {
	rows := max(len(s.Left), len(s.Right))
	for i := range min(rows, b.Names) {
		start, end := cells(b.value(s.Label), b.words(s.Reason)), cells(b.itemAmount(s.Difference))
		if i > 0 {
			start, end = append(styled(Continued, b.value(s.Label)), Cell{}), cells("")
		}
		lines = append(lines, slices.Concat(start, b.suggested(s.Left, i), b.suggested(s.Right, i), end))
	}
	if more := rows - len(lines); more > 0 {
		lines = append(lines, slices.Concat(styled(Continued, b.value(s.Label)), styled(Aside, phrase.Of("and ", more, " more")), make([]Cell, len(lines[0])-2)))
	}
	return lines
}

func (b *builder) suggested(items []sdk.Item, i int) []Cell {
	if i >= len(items) {
		return make([]Cell, 4)
	}
	item := items[i]
	details := slices.DeleteFunc([]string{item.Reference, item.Text}, func(text string) bool { return text == "" })
	// Two sides share the line, so each has half the room.
	half := b.Limits
	half.Cell /= 2
	return append([]Cell{rowNumber(item.Row)}, cells(item.Date, phrase.Join(half.values(details), " "), b.itemAmount(item.Amount))...)
}

func (b *builder) addPasses(m *sdk.Match) {
	var lines [][]Cell
	for _, pass := range first(m.Passes, b.Listed) {
		lines = append(lines, cells(b.value(pass.Name), pass.Matches, pass.LeftRows, pass.RightRows))
	}
	b.section("Passes").Scope = true
	total := styled(Total, "All", m.Matches, m.Left.Matched, m.Right.Matched)
	b.grid(Grid{Headings: headings("Pass", "Matches", "Left rows", "Right rows"), Labels: 1}.with(append(lines, total)))
	omitBeyond(b, len(lines), len(m.Passes), "passes")
}
