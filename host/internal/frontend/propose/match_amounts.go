package propose

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
)

const (
	netWords     = "amount amt net betrag umsatz montant importe valor"
	debitWords   = "debit debits dr withdrawal withdrawals out soll débit"
	creditWords  = "credit credits cr deposit deposits in haben crédit"
	balanceWords = "balance saldo solde"
	// The marks by which a column says on which side an unsigned amount stands.
	debitMarks  = "d dr debit dbit s soll"
	creditMarks = "c cr credit crdt h haben"
	// maxNumberColumns bounds the columns of each side that are tried against the other's.
	maxNumberColumns = 12
)

// A signedAmount is one way to read a side's rows as signed amounts: from one column, from two of
// which each row fills one, or from one column and another that marks its credits.
type signedAmount struct {
	name     string
	columns  []*column
	notation notation.Notation
	// terms is the expression, unless the amount is a column as it stands.
	terms   string
	flipped bool
	values  []decimal.Decimal
	// merit ranks amounts that the rows do not tell apart.
	merit int
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// expression returns what to derive, if anything.
func (a *signedAmount) expression() string {
	switch {
	case !a.flipped:
		return a.terms
	case a.terms == "":
		return "-" + quoteName(a.name)
	}
	return "-(" + a.terms + ")"
}

// findSignedAmounts takes the readings and the signs under which the sides share the most amounts.
func (p *matchProposal) findSignedAmounts() {
	var readings [2][]*signedAmount
	var counted [2][]map[string]int
	for side, columns := range p.columns {
		readings[side] = signedAmounts(columns)
		for _, a := range readings[side] {
			counted[side] = append(counted[side], countValues(a.values))
		}
	}
	best, flip := [2]int{-1}, false
	for l, left := range readings[job.Left] {
		for r, right := range readings[job.Right] {
			for _, flipped := range []bool{false, true} {
				score := [2]int{sharedAmounts(counted[job.Left][l], counted[job.Right][r], flipped), left.merit + right.merit}
				if slices.Compare(score[:], best[:]) > 0 {
					best, flip, p.amounts, p.shared = score, flipped, [2]*signedAmount{left, right}, score[0]
				}
			}
		}
	}
	if best[0] < 0 {
		return
	}
	// A side that has signs of its own keeps them.
	if left, right := p.amounts[job.Left], p.amounts[job.Right]; left.terms != "" && right.terms == "" {
		left.flipped = flip
	} else {
		right.flipped = flip
	}
	for _, c := range slices.Concat(p.amounts[job.Left].columns, p.amounts[job.Right].columns) {
		c.paired = true
	}
}

func countValues(values []decimal.Decimal) map[string]int {
	counts := map[string]int{}
	for _, value := range values {
		if !value.IsZero() {
			counts[value.Trim().String()]++
		}
	}
	return counts
}

func sharedAmounts(left, right map[string]int, flipped bool) (shared int) {
	for value, count := range left {
		if flipped {
			value = strings.TrimPrefix("-"+value, "--")
		}
		shared += min(count, right[value])
	}
	return shared
}

func signedAmounts(columns []*column) (found []*signedAmount) {
	var numeric, codes []*column
	for _, c := range columns {
		switch {
		case !c.free() || isEmpty(c) || len(notation.Fitting(c.cells)) == 0:
		case c.mentions(identifierWords+" "+balanceWords+" "+groupWords) && !c.mentions(netWords) || !c.mentions(amountWords+" "+debitWords+" "+creditWords) && !hasFractions(c):
			codes = append(codes, c)
		default:
			numeric = append(numeric, c)
		}
	}
	if len(numeric) == 0 {
		numeric = codes
	}
	numeric = numeric[:min(len(numeric), maxNumberColumns)]
	derived := "amount"
	for slices.ContainsFunc(columns, func(c *column) bool { return fold(c.name) == derived }) {
		derived = "net_" + derived
	}
	for i, c := range numeric {
		for _, n := range notation.Fitting(c.cells) {
			a := &signedAmount{name: c.name, columns: []*column{c}, notation: n, values: valuesOf(c, n)}
			if c.mentions(netWords) {
				a.merit = 2
			}
			found = append(found, a)
			if marked := a.withMarks(columns); marked != nil {
				found[len(found)-1] = marked
			}
		}
		for _, other := range numeric[:i] {
			found = append(found, netOf(derived, other, c)...)
		}
	}
	return found
}

func isEmpty(c *column) bool {
	return !slices.ContainsFunc(c.cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func hasFractions(c *column) bool {
	return slices.ContainsFunc(c.cells, func(cell string) bool { return strings.ContainsAny(cell, ".,-") })
}

func valuesOf(c *column, n notation.Notation) []decimal.Decimal {
	values := make([]decimal.Decimal, len(c.cells))
	for i, cell := range c.cells {
		values[i], _, _ = valueOf(n, cell)
	}
	return values
}

func hasSign(values []decimal.Decimal, sign int) bool {
	return slices.ContainsFunc(values, func(d decimal.Decimal) bool { return d.Sign() == sign })
}

// netOf reads two columns as debits and credits, if no row fills both.
func netOf(name string, debits, credits *column) (found []*signedAmount) {
	if debits.mentions(creditWords) && credits.mentions(debitWords) {
		debits, credits = credits, debits
	}
	for _, n := range notation.Fitting(slices.Concat(debits.cells, credits.cells)) {
		a := &signedAmount{name: name, columns: []*column{debits, credits}, notation: n, values: valuesOf(debits, n)}
		others, operator := valuesOf(credits, n), " - "
		if hasSign(a.values, 1) != hasSign(others, 1) && hasSign(a.values, -1) != hasSign(others, -1) {
			operator = " + " // one of them has its own minus
		}
		for row, other := range others {
			if !other.IsZero() && !a.values[row].IsZero() {
				return nil
			}
			if operator == " - " {
				other = other.Neg()
			}
			a.values[row] = a.values[row].Add(other)
		}
		if a.terms, a.merit = quoteName(debits.name)+operator+quoteName(credits.name), -1; debits.mentions(debitWords) && credits.mentions(creditWords) {
			a.merit = 1
		}
		found = append(found, a)
	}
	return found
}

// withMarks returns an unsigned amount with the signs that another column gives it, if one does.
func (a *signedAmount) withMarks(columns []*column) *signedAmount {
	if hasSign(a.values, -1) {
		return nil
	}
	debit, credit := strings.Fields(debitMarks), strings.Fields(creditMarks)
	for _, c := range columns {
		marks := distinct(c.cells)
		if !c.free() || len(marks) != 2 {
			continue
		}
		var hasDebits bool
		var creditMark string
		for mark := range marks {
			if hasDebits = hasDebits || slices.Contains(debit, fold(mark)); slices.Contains(credit, fold(mark)) {
				creditMark = mark
			}
		}
		if !hasDebits || creditMark == "" {
			continue
		}
		marked := *a
		marked.columns, marked.values = []*column{a.columns[0], c}, slices.Clone(a.values)
		marked.terms = quoteName(a.name) + " * CASE " + quoteName(c.name) + " WHEN '" + creditMark + "' THEN -1 ELSE 1 END"
		for row, cell := range c.cells {
			if cell == creditMark {
				marked.values[row] = marked.values[row].Neg()
			}
		}
		return &marked
	}
	return nil
}
