package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// An mt940Parser takes a file line by line. A field runs on until a line starts another.
type mt940Parser struct {
	out                    *output
	fieldStart             *regexp.Regexp
	movementForm, subfield *regexp.Regexp

	line int64
	// field is the tag of the field that the last line belonged to.
	field string
	// open is set from a statement's :20: to its closing balance.
	open              bool
	account, currency string
	balances
	// carried has the :62M: of each account whose next page is awaited.
	carried map[string]amount

	entry *entry
	// information has the lines of each of the entry's :86: fields.
	information      [][]string
	informationBytes int
}

func parseMT940(in *bufio.Reader, out *output) error {
	p := &mt940Parser{
		out: out, carried: map[string]amount{},
		fieldStart:   regexp.MustCompile(`^:(2[015]|25P|28C?|6[02][FM]|6[145]|86|NS):`),
		movementForm: regexp.MustCompile(`^(\d{6})(\d{4}| {4})?(R?[CD])[A-Z]?(\d+,?\d*)[A-Z].{3}(.*)$`),
		subfield:     regexp.MustCompile(`\?\d\d`),
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxFieldBytes)
	lines.Split(scanLines)
	for lines.Scan() {
		p.line++
		if err := p.take(lines.Text()); err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return at(p.line+1, errLongField)
	case err != nil:
		return err
	case p.open:
		return at(p.line, errCutOff)
	case len(p.carried) > 0:
		out.suspicions = append(out.suspicions, sdk.Suspicion{
			Kind: "missing_page", Evidence: "a statement ends with an intermediate balance, :62M:, so its later pages are not in this file",
		})
	}
	return nil
}

var errCutOff = errors.New("the statement is cut off before its closing balance")

// scanLines ends a line at LF, CRLF or a lone CR.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && data[end] == '\r' && end+1 < len(data) && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (p *mt940Parser) take(line string) error {
	line = strings.Trim(line, "\x01\x03\x1a")
	if _, message, enveloped := strings.Cut(line, "{4:"); enveloped && !p.open {
		line = message
	}
	start := p.fieldStart.FindStringSubmatch(line)
	// A time such as 10:20:00 can wrap so that it looks like one of a statement's first fields.
	if start == nil || p.entry != nil && p.field == "86" && start[1][0] == '2' {
		if p.entry != nil && p.field == "86" {
			return p.inform(line)
		}
		return nil
	}
	p.field = start[1]
	value := line[len(start[0]):]
	switch p.field {
	case "86":
		if p.entry != nil {
			p.information = append(p.information, nil)
			return p.inform(value)
		}
	case "20":
		if p.open {
			return at(p.line, errCutOff)
		}
		p.open, p.account, p.balances = true, "", balances{}
	case "25", "25P":
		p.account = strings.TrimSpace(value)
	case "60F", "60M":
		return at(p.line, p.takeOpening(value))
	case "61", "62F", "62M":
		if err := p.endEntry(); err != nil {
			return err
		} else if !p.open || p.opening.value == nil {
			return at(p.line, fmt.Errorf(":%s: has no opening balance before it", p.field))
		} else if p.field == "61" {
			return at(p.line, p.takeMovement(value))
		}
		return at(p.line, p.takeClosing(value))
	}
	return nil
}

func (p *mt940Parser) inform(line string) error {
	if p.informationBytes += len(line) + 1; p.informationBytes > maxFieldBytes {
		return at(p.line, errLongField)
	}
	last := &p.information[len(p.information)-1]
	*last = append(*last, line)
	return nil
}

func (p *mt940Parser) takeOpening(value string) (err error) {
	if p.open && p.opening.value != nil {
		return errCutOff
	}
	p.open, p.balances = true, balances{} // a further page need not repeat the :20:
	if p.opening, p.currency, err = parseBalance(value); err != nil {
		return err
	}
	carried, awaited := p.carried[p.account+p.currency]
	if delete(p.carried, p.account+p.currency); awaited && carried.value.Cmp(p.opening.value) != 0 {
		return fmt.Errorf("the page opens with the balance %s, but the one before closed with %s; a page is missing", p.opening, carried)
	}
	return nil
}

func (p *mt940Parser) takeClosing(value string) (err error) {
	var currency string
	if p.closing, currency, err = parseBalance(value); err != nil {
		return err
	} else if currency != p.currency {
		return fmt.Errorf("the closing balance is in %q, but the opening one in %q", currency, p.currency)
	}
	if p.open = false; p.field == "62M" {
		p.carried[p.account+p.currency] = p.closing
	}
	return p.check()
}

// parseBalance reads a mark, a date, a currency and an amount, as in C240301EUR100,00.
func parseBalance(value string) (_ amount, currency string, err error) {
	const currencyAt, amountAt = 7, 10
	if value = strings.TrimSpace(value); len(value) <= amountAt || value[0] != 'C' && value[0] != 'D' {
		return amount{}, "", fmt.Errorf("%.40q is not a balance", value)
	}
	balance, err := parseAmount(value[amountAt:], value[0] == 'D')
	return balance, value[currencyAt:amountAt], err
}
