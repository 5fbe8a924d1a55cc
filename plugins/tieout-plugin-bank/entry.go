package main

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tieout/tieout/sdk"
)

// maxFieldBytes bounds a line, a field or an element's text.
const maxFieldBytes = 1 << 20

var errLongField = fmt.Errorf("%w: a field is longer than %d MiB", sdk.ErrRefused, maxFieldBytes>>20)

// An entry is one booked movement, which starts on a line of the file.
type entry struct {
	line                                         int64
	account, currency, date, valueDate           string
	amount                                       amount
	reference, bankReference, counterparty, text string
}

func columns() []string {
	return []string{"account", "currency", "date", "value_date", "amount", "reference", "bank_reference", "counterparty", "text"}
}

func (e *entry) cells() []string {
	return []string{e.account, e.currency, e.date, e.valueDate, e.amount.String(), e.reference, e.bankReference, e.counterparty, e.text}
}

// checkText fails for bytes that are not text, which a decoder has turned into U+FFFD.
func (e *entry) checkText(decoded bool) error {
	for i, cell := range e.cells() {
		if !utf8.ValidString(cell) || decoded && strings.ContainsRune(cell, utf8.RuneError) {
			return &sdk.InputError{Line: e.line, Column: columns()[i], Err: errEncoding}
		}
	}
	return nil
}

var errEncoding = errors.New("the text is in another encoding; name it with the option encoding, such as cp1252")

func at(line int64, err error) error {
	if err == nil {
		return nil
	}
	return &sdk.InputError{Line: line, Err: err}
}

// joinText joins the parts that are not blank with spaces.
func joinText(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " ")
}

// day returns the ISO form of the day with which a text starts in some layout.
func day(layout, text string) (string, error) {
	t, err := time.Parse(layout, text[:min(len(text), len(layout))])
	if err != nil {
		return "", fmt.Errorf("%.40q is not a date", text)
	}
	return t.Format(time.DateOnly), nil
}

// An amount is exact, and keeps the places that it was written with. The zero value is no amount.
type amount struct {
	value  *big.Rat
	places int
}

// parseAmount reads digits with an optional sign, and a point or a comma before any fraction.
func parseAmount(text string, negate bool) (amount, error) {
	const maxDigits = 40
	plain := strings.Replace(strings.TrimSpace(text), ",", ".", 1)
	whole, fraction, _ := strings.Cut(plain, ".")
	digits := strings.TrimLeft(whole, "+-") + fraction
	if len(digits) > maxDigits {
		return amount{}, fmt.Errorf("%w: an amount has more than %d digits", sdk.ErrRefused, maxDigits)
	}
	if strings.Trim(digits, "0123456789") == "" {
		if value, ok := new(big.Rat).SetString(plain); ok {
			if negate {
				value.Neg(value)
			}
			return amount{value, len(fraction)}, nil
		}
	}
	return amount{}, fmt.Errorf("%.40q is not an amount", text)
}

func (a amount) String() string { return a.value.FloatString(a.places) }

func (a amount) plus(b amount) amount {
	if a.value == nil {
		return b
	} else if b.value == nil {
		return a
	}
	return amount{new(big.Rat).Add(a.value, b.value), max(a.places, b.places)}
}

// balances are what a statement says of itself.
type balances struct{ opening, movement, closing amount }

// check fails unless the entries lead from the opening to the closing balance, where there are both.
func (b balances) check() error {
	if b.opening.value == nil || b.closing.value == nil {
		return nil
	}
	if reached := b.opening.plus(b.movement); reached.value.Cmp(b.closing.value) != 0 {
		return fmt.Errorf("the entries lead from the opening balance %s to %s, but the closing balance is %s; the statement is incomplete or was altered",
			b.opening, reached, b.closing)
	}
	return nil
}
