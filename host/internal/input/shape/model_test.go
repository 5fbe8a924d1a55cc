package shape_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The model evaluates one row at a time, in rationals. Its values are text in their one spelling.

// A row maps names to cells.
type row map[string]string

// A formula is an expression and its meaning, which panics with errRow where the row is at fault.
type formula struct {
	source string
	value  func(row) string
}

type errRow struct{}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func rational(cell string) (value *big.Rat, scale int) {
	value, ok := new(big.Rat).SetString(strings.TrimSpace(cell))
	if !ok {
		panic(errRow{})
	}
	_, fraction, _ := strings.Cut(strings.TrimSpace(cell), ".")
	return value, len(fraction)
}

// spelled rounds halves away from zero, as FloatString does.
func spelled(value *big.Rat, scale int) string {
	text := value.FloatString(scale)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func asNumber(cell string) string {
	if isBlank(cell) {
		return ""
	}
	return spelled(rational(cell))
}

func arithmetic(operator, a, b string) string {
	if a, b = asNumber(a), asNumber(b); a+b == "" || (a == "" || b == "") && strings.Contains("*/", operator) {
		return ""
	}
	x, xScale := rational("0" + strings.TrimPrefix(a, "-"))
	y, yScale := rational("0" + strings.TrimPrefix(b, "-"))
	if strings.HasPrefix(a, "-") {
		x.Neg(x)
	}
	if strings.HasPrefix(b, "-") != (operator == "-") {
		y.Neg(y)
	}
	switch {
	case operator == "*":
		return spelled(x.Mul(x, y), xScale+yScale)
	case operator != "/":
		return spelled(x.Add(x, y), max(xScale, yScale))
	case y.Sign() == 0:
		panic(errRow{})
	}
	return strings.TrimSuffix(strings.TrimRight(spelled(x.Quo(x, y), 18), "0"), ".")
}

func holds(operator string, order int) bool {
	return map[string]bool{"=": order == 0, "<>": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[operator]
}

func compareNumbers(operator, a, b string) bool {
	if a, b = asNumber(a), asNumber(b); a == "" || b == "" {
		return operator == "<>"
	}
	x, _ := rational(a)
	y, _ := rational(b)
	return holds(operator, x.Cmp(y))
}

// A generator makes formulas over the columns n and m (numbers), s (texts), d (dates) and those derived.
type generator struct {
	*rand.Rand
	numbers []string
}

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

func column(name string) formula { return formula{name, func(r row) string { return r[name] }} }

func literal(source, value string) formula { return formula{source, func(row) string { return value }} }

// strict evaluates every operand.
func strict(format string, f func(values ...string) any, operands ...formula) formula {
	var sources []any
	for _, operand := range operands {
		sources = append(sources, operand.source)
	}
	return formula{fmt.Sprintf(format, sources...), func(r row) string {
		var values []string
		for _, operand := range operands {
			values = append(values, operand.value(r))
		}
		return fmt.Sprint(f(values...))
	}}
}

func choice(condition, then, otherwise formula) formula {
	return formula{fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", condition.source, then.source, otherwise.source), func(r row) string {
		if condition.value(r) == "true" {
			return then.value(r)
		}
		return otherwise.value(r)
	}}
}

// operand is a number, or a cell in a place that asks for one.
func (g *generator) operand(depth int) formula {
	if g.IntN(2) == 0 {
		name := pick(g, g.numbers...)
		return formula{name, func(r row) string { return asNumber(r[name]) }}
	}
	return g.number(depth)
}

func (g *generator) number(depth int) formula {
	if depth--; depth < 0 {
		text := pick(g, "0", "1", "2.50", "7", "0.125")
		return literal(text, text)
	}
	x, y, operator, places := g.operand(depth), g.number(depth), pick(g, "+", "-", "-", "*", "/"), g.IntN(4)
	switch g.IntN(9) {
	case 0:
		return choice(g.condition(depth), x, y)
	case 1:
		chosen := choice(strict("%s", func(v ...string) any { return v[0] != "" }, x), x, y)
		return formula{fmt.Sprintf("coalesce(%s, %s)", x.source, y.source), chosen.value}
	case 2:
		return strict("nullif(%s, %s)", func(v ...string) any { return map[bool]string{false: v[0]}[compareNumbers("=", v[0], v[1])] }, x, y)
	case 3:
		return strict(fmt.Sprintf("round(%%s, %d)", places), func(v ...string) any {
			if v[0] == "" {
				return ""
			}
			value, _ := rational(v[0])
			return spelled(value, places)
		}, x)
	case 4:
		return strict("-abs(%s)", func(v ...string) any { return arithmetic("*", strings.TrimPrefix(v[0], "-"), "-1") }, x)
	case 5:
		return strict("length(%s)", func(v ...string) any { return len([]rune(v[0])) }, g.text(depth))
	case 6:
		return strict("(date(%s) + 3 - DATE '2024-01-01')", func(v ...string) any {
			if day, err := time.Parse(time.DateOnly, v[0]); err == nil {
				return day.Sub(time.Date(2023, 12, 29, 0, 0, 0, 0, time.UTC)).Hours() / 24
			}
			return ""
		}, column("d"))
	}
	return strict("(%s "+operator+" %s)", func(v ...string) any { return arithmetic(operator, v[0], v[1]) }, x, g.operand(depth))
}

func (g *generator) text(depth int) formula {
	if depth--; depth < 0 {
		return pick(g, literal("'a-é'", "a-é"), strict("trim(%s)", func(v ...string) any { return strings.TrimSpace(v[0]) }, column("s")))
	}
	x, n := g.text(depth), g.IntN(4)
	call := func(format string, f func(text string, runes []rune) string) formula {
		return strict(strings.ReplaceAll(format, "N", fmt.Sprint(n)), func(v ...string) any { return f(v[0], []rune(v[0])) }, x)
	}
	return pick(g,
		choice(g.condition(depth-1), x, g.text(0)),
		strict("(%s || %s)", func(v ...string) any { return v[0] + v[1] }, x, g.number(depth)),
		call("upper(%s)", func(s string, _ []rune) string { return strings.ToUpper(s) }),
		call("left(%s, N)", func(_ string, r []rune) string { return string(r[:min(n, len(r))]) }),
		call("right(%s, N)", func(_ string, r []rune) string { return string(r[max(len(r)-n, 0):]) }),
		call("substr(%s, 2, N)", func(_ string, r []rune) string { return string(r[min(1, len(r)):min(1+n, len(r))]) }),
		call("lpad(%s, 4, 'éy')", func(_ string, r []rune) string {
			return string(slices.Concat([]rune("éyéy")[:max(4-len(r), 0)], r)[:4])
		}),
		call("ltrim(%s, '-a')", func(s string, _ []rune) string { return strings.TrimLeft(s, "-a") }),
		call("replace(%s, 'a', 'aa')", func(s string, _ []rune) string { return strings.ReplaceAll(s, "a", "aa") }),
		call("split_part(%s, '-', N + 1)", func(s string, _ []rune) string { return strings.Split(s+"----", "-")[n] }),
		call("regexp_replace(%s, '(a)|b*', '<$1>')", func(s string, _ []rune) string {
			return regexp.MustCompile("(a)|b*").ReplaceAllString(s, "<$1>")
		}),
	)
}

func (g *generator) condition(depth int) formula {
	depth--
	operator, pattern := pick(g, "=", "<>", "<", "<=", ">", ">="), pick(g, "a%", "%-_", "%a%b", "_", "%", "%_é%")
	switch g.IntN(5 + 3*min(max(depth, 0), 1)) {
	case 0:
		return strict("(%s "+operator+" %s)", func(v ...string) any { return compareNumbers(operator, v[0], v[1]) }, g.operand(depth), g.number(depth))
	case 1:
		return strict("(%s "+operator+" 'a')", func(v ...string) any { return holds(operator, strings.Compare(v[0], "a")) }, g.text(depth))
	case 2:
		re := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		return strict("(%s LIKE '"+strings.ReplaceAll(pattern, "%", "%%")+"')", func(v ...string) any { return re.MatchString(v[0]) }, g.text(depth))
	case 3:
		return strict("(%s IS NOT NULL)", func(v ...string) any { return !isBlank(v[0]) }, pick(g, column("s"), column("n"), g.number(depth)))
	case 4:
		return strict("(%[1]s NOT IN (1, 2.5) AND %[1]s BETWEEN -3 AND 7)", func(v ...string) any {
			return compareNumbers("<>", v[0], "1") && compareNumbers("<>", v[0], "2.5") && compareNumbers(">=", v[0], "-3") && compareNumbers("<=", v[0], "7")
		}, g.operand(depth))
	}
	x, y := g.condition(depth), g.condition(depth)
	return pick(g,
		formula{fmt.Sprintf("(%s AND %s)", x.source, y.source), choice(x, y, x).value},
		formula{fmt.Sprintf("(%s OR %s)", x.source, y.source), choice(x, x, y).value},
		strict("(NOT %s)", func(v ...string) any { return v[0] != "true" }, x),
	)
}
