package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A compiler turns one tree into nodes. It goes on after a mistake, and keeps the first.
type compiler struct {
	*Scope
	reads map[int]bool
	err   error
}

func (c *compiler) fail(at *syntax.Node, format string, args ...any) {
	if c.err == nil {
		c.err = at.Errorf(format, args...)
	}
}

// check reports whether err is nil.
func (c *compiler) check(at *syntax.Node, err error) bool {
	if err != nil {
		c.fail(at, "%w", err)
	}
	return err == nil
}

func (c *compiler) compile(n *syntax.Node) (t term) {
	args := make([]term, len(n.Args))
	for i, arg := range n.Args {
		args[i] = c.compile(arg)
	}
	switch n.Kind {
	case syntax.Column:
		t = c.column(n)
	case syntax.Call:
		t = c.call(n, slices.Clone(args))
	case syntax.Operator:
		t = c.operator(n, slices.Clone(args))
	default:
		t = c.literal(n)
	}
	if t.at = n; t.reader == nil {
		t.reader, t.column = c.Reader("", sdk.Field{}), -1
		if i := slices.IndexFunc(args, func(arg term) bool { return arg.column >= 0 }); i >= 0 {
			t.reader, t.column = args[i].reader, args[i].column
		}
	}
	if t.kind > textKind {
		t.reader = c.Plain // what is cut from its text is in the one spelling
	}
	return t
}

func (c *compiler) literal(n *syntax.Node) term {
	t := term{reader: c.Plain, column: -1, cheap: true}
	switch n.Kind {
	case syntax.String:
		t.kind, t.text = textKind, func(b *Batch, rows []int32) []sdk.Span { return constant(b.add(n.Text))(b, rows) }
	case syntax.Number:
		value, err := decimal.Parse([]byte(n.Text))
		c.check(n, err)
		t.kind, t.number = numberKind, constant(some(value))
	default:
		value, ok := datetime.ParseISO([]byte(n.Text))
		if t.kind = dateKind; n.Kind == syntax.Timestamp {
			t.kind, value = timestampKind, value.Timestamp()
		}
		if !ok || value.Kind == datetime.TimeOfDay || t.kind == dateKind && value.Kind != datetime.Date {
			c.fail(n, "%.40q is not %s, as DATE '2024-03-01' and TIMESTAMP '2024-03-01 09:30:00' are", n.Text, t.kind)
		}
		t.time = constant(some(value))
	}
	return t
}

func (c *compiler) operator(n *syntax.Node, args []term) term {
	switch n.Text {
	case "null":
		return term{cheap: true}
	case "true", "false":
		return condition(constant(some(n.Text == "true")))
	case "+", "-", "*", "/":
		return c.arithmetic(n, args)
	case "||":
		return concat(n, args)
	case "and", "or":
		return c.junction(n.Text == "or", args...)
	case "not":
		return condition(not(c.asTruth(args[0])))
	case "is null":
		return condition(args[0].isBlank())
	case "in":
		return c.isIn(args[0], args[1:])
	case "between":
		x := args[0].shared()
		return c.junction(false, c.compare(">=", x, args[1]), c.compare("<=", x, args[2]))
	case "like", "ilike":
		return like(args[0], args[1], n.Text == "ilike")
	case "case":
		return c.caseWhen(args)
	case "case of":
		x := args[0].shared()
		for i := 1; i+1 < len(args); i += 2 {
			args[i] = c.compare("=", x, args[i])
		}
		return c.caseWhen(args[1:])
	}
	return c.compare(n.Text, args[0], args[1])
}

func condition(x node[truth]) term  { return term{kind: truthKind, truth: x} }
func numeric(x node[number]) term   { return term{kind: numberKind, number: x} }
func textual(x node[sdk.Span]) term { return term{kind: textKind, text: x} }

// A function's parameters are as the manual writes them, and so tell how many there may be.
type function struct {
	parameters string
	compile    func(c *compiler, at *syntax.Node, args []term) term
}

func functions() map[string]function {
	return map[string]function{
		"coalesce":       {"a, ...", (*compiler).coalesce},
		"nullif":         {"a, b", (*compiler).nullif},
		"trim":           {"x", (*compiler).trim},
		"lower":          {"x", (*compiler).changeCase},
		"upper":          {"x", (*compiler).changeCase},
		"length":         {"x", (*compiler).length},
		"left":           {"x, n", (*compiler).leftOrRight},
		"right":          {"x, n", (*compiler).leftOrRight},
		"substr":         {"x, from[, n]", (*compiler).substr},
		"lpad":           {"x, n, fill", (*compiler).lpad},
		"ltrim":          {"x, characters", (*compiler).ltrim},
		"replace":        {"x, old, new", (*compiler).replace},
		"split_part":     {"x, separator, n", (*compiler).splitPart},
		"regexp_matches": {"x, pattern", (*compiler).regexpMatches},
		"regexp_extract": {"x, pattern[, group]", (*compiler).regexpExtract},
		"regexp_replace": {"x, pattern, new", (*compiler).regexpReplace},
		"number":         {"x[, sample]", (*compiler).number},
		"abs":            {"x", (*compiler).abs},
		"round":          {"x[, places]", (*compiler).round},
		"date":           {"x[, layout]", (*compiler).date},
		"timestamp":      {"x[, layout]", (*compiler).timestamp},
		"format_date":    {"x, layout", (*compiler).formatDate},
		"lookup":         {"x, 'FILE'[, default]", (*compiler).lookup},
		"xlookup":        {"x, 'FILE', 'KEY', 'VALUE'[, default]", (*compiler).lookup},
	}
}

func (f function) takes(args int) bool {
	most := strings.Count(f.parameters, ",") + 1
	if strings.HasSuffix(f.parameters, "...") {
		return args >= most-1
	}
	return args == most || args == most-strings.Count(f.parameters, "[")
}

func (c *compiler) call(n *syntax.Node, args []term) term {
	all := functions()
	f, known := all[n.Text]
	switch names := slices.Sorted(maps.Keys(all)); {
	case !known && suggest.Closest(n.Text, names) != "":
		c.fail(n, "there is no function %.40q; did you mean %s?", n.Text, suggest.Closest(n.Text, names))
	case !known:
		c.fail(n, "there is no function %.40q; there are %s", n.Text, strings.Join(names, ", "))
	case !f.takes(len(args)):
		c.fail(n, "write %s(%s)", n.Text, f.parameters)
	default:
		return f.compile(c, n, args)
	}
	return term{}
}

// quoted returns an argument that must be a literal, since it is checked before any row is read.
func (c *compiler) quoted(t term, what string) string {
	if !t.isLiteralText() {
		c.fail(t.at, "%s must be a text in 'single quotes'", what)
	}
	return t.at.Text
}
