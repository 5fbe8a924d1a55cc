package expr

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
)

// commonKind returns the kind of a choice among some terms. A cell takes the kind of the others, and
// a text other than ” makes text of them all.
func (c *compiler) commonKind(terms ...term) kind {
	common, mixed := nullKind, false
	for _, t := range terms {
		switch {
		case t.kind == textKind && t.isLiteralText() && t.at.Text == "":
			common = max(common, textKind)
		case t.kind == textKind:
			return textKind
		default:
			mixed = mixed || min(common, t.kind) > textKind && common != t.kind && !min(common, t.kind).isTime()
			common = max(common, t.kind)
		}
	}
	if mixed {
		c.fail(terms[0].at, "the choices mix numbers, dates or conditions")
	}
	return common
}

// choose takes the result after the first condition that is true, or else the last result.
func (c *compiler) choose(conditions []node[truth], results []term) term {
	chosen := term{kind: c.commonKind(results...)}
	for i := range results {
		if results[i] = c.as(chosen.kind, results[i]); chosen.reader == nil && results[i].column >= 0 {
			chosen.reader, chosen.column = results[i].reader, results[i].column
		}
	}
	switch k := chosen.kind; {
	case k == truthKind:
		chosen.truth = firstTrue(conditions, results, func(t term) node[truth] { return t.truth })
	case k == numberKind:
		chosen.number = firstTrue(conditions, results, func(t term) node[number] { return t.number })
	case k.isTime():
		chosen.time = firstTrue(conditions, results, func(t term) node[moment] { return t.time })
	default:
		chosen.text = firstTrue(conditions, results, term.asText)
	}
	return chosen
}

func firstTrue[T any](conditions []node[truth], terms []term, nodeOf func(term) node[T]) node[T] {
	var results []node[T]
	for _, t := range terms {
		results = append(results, nodeOf(t))
	}
	return func(b *Batch, rows []int32) []T {
		out, open, taken := borrow[T](b), copyOf(b, rows), borrow[int32](b)
		for i := 0; i < len(conditions) && len(open) > 0; i++ {
			truths := conditions[i](b, open)
			taken = taken[:0]
			open = slices.DeleteFunc(open, func(row int32) bool {
				if truths[row].value {
					taken = append(taken, row)
				}
				return truths[row].value
			})
			release(b, truths)
			scatter(b, out, results[i], taken)
		}
		scatter(b, out, results[len(conditions)], open)
		release(b, open)
		release(b, taken)
		return out
	}
}

func (c *compiler) caseWhen(args []term) term {
	var conditions []node[truth]
	var results []term
	for ; len(args) > 1; args = args[2:] {
		conditions, results = append(conditions, c.asTruth(args[0])), append(results, args[1])
	}
	return c.choose(conditions, append(results, args[0]))
}

func (c *compiler) coalesce(_ *syntax.Node, args []term) term {
	var conditions []node[truth]
	for i := range args[:len(args)-1] {
		args[i] = args[i].shared()
		conditions = append(conditions, not(args[i].isBlank()))
	}
	return c.choose(conditions, args)
}

func (c *compiler) nullif(at *syntax.Node, args []term) term {
	x := args[0]
	if x.kind == cellKind && args[1].kind > textKind {
		x = c.as(args[1].kind, x)
	}
	x = x.shared()
	return c.choose([]node[truth]{c.compare("=", x, args[1]).truth}, []term{{at: at, column: -1}, x})
}

func not(x node[truth]) node[truth] {
	return apply(x, func(_ *Batch, _ int32, x truth) truth { return some(!x.value) })
}
