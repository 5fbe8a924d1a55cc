package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// An ofxParser follows the few aggregates that matter. It keeps no stack of tags, since an empty
// value of OFX 1 cannot be told from an aggregate.
type ofxParser struct {
	out *output

	inDocument, inStatement, inOwnAccount bool
	statements                            int
	account, currency                     string
	// fields is nil outside a transaction.
	fields map[string]string
	line   int64
}

func parseOFX(in *bufio.Reader, out *output) error {
	p, scanner := &ofxParser{out: out}, newOFXScanner(in)
	for {
		tag, err := scanner.next()
		switch {
		case errors.Is(err, io.EOF) && (p.inDocument || p.inStatement):
			return at(scanner.line, errors.New("the file is cut off before its closing </OFX>"))
		case errors.Is(err, io.EOF) && p.statements == 0:
			return errors.New("the file holds no statement of a bank account or a card")
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			err = p.take(tag)
		}
		if err != nil {
			return err
		}
	}
}

func (p *ofxParser) take(tag ofxTag) (err error) {
	switch tag.name {
	case "OFX", "STMTRS", "CCSTMTRS":
		if p.inStatement {
			return at(tag.line, errors.New("the statement before this one is cut off"))
		}
		if p.inDocument = true; tag.name != "OFX" {
			p.inStatement, p.account, p.currency = true, "", ""
			p.statements++
		}
	case "/OFX":
		p.inDocument = false
	case "/STMTRS", "/CCSTMTRS":
		p.inStatement = false
		return p.endTransaction()
	case "BANKACCTFROM", "CCACCTFROM", "/BANKACCTFROM", "/CCACCTFROM":
		p.inOwnAccount = tag.name[0] != '/'
	case "STMTTRN":
		if !p.inStatement {
			return at(tag.line, errors.New("a transaction stands outside any statement of a bank account or a card"))
		}
		err = p.endTransaction()
		p.fields, p.line = map[string]string{}, tag.line
	case "/STMTTRN", "/BANKTRANLIST":
		return p.endTransaction()
	case "ACCTID":
		if p.inOwnAccount && p.fields == nil {
			p.account = tag.text
		}
	case "CURDEF":
		p.currency = tag.text
	case "DTPOSTED", "DTAVAIL", "TRNAMT", "FITID", "CHECKNUM", "REFNUM", "NAME", "MEMO":
		if _, repeated := p.fields[tag.name]; repeated && tag.name == "TRNAMT" {
			return at(tag.line, errors.New("the transaction has two amounts"))
		} else if p.fields != nil {
			if p.fields[tag.name] = joinText(p.fields[tag.name], tag.text); len(p.fields[tag.name]) > maxFieldBytes {
				return at(tag.line, errLongField)
			}
		}
	}
	return err
}

func (p *ofxParser) endTransaction() error {
	f := p.fields
	if p.fields = nil; f == nil {
		return nil
	}
	e := &entry{
		line: p.line, account: p.account, currency: p.currency, reference: f["CHECKNUM"],
		bankReference: f["FITID"], counterparty: f["NAME"], text: joinText(f["NAME"], f["MEMO"]),
	}
	if strings.Trim(e.reference, "0") == "" {
		e.reference = f["REFNUM"]
	}
	const layout = "20060102"
	var errs [3]error
	e.amount, errs[0] = parseAmount(f["TRNAMT"], false)
	if e.date, errs[1] = day(layout, f["DTPOSTED"]); f["DTAVAIL"] != "" {
		e.valueDate, errs[2] = day(layout, f["DTAVAIL"])
	}
	for i, name := range []string{"TRNAMT", "DTPOSTED", "DTAVAIL"} {
		if errs[i] != nil {
			return at(p.line, fmt.Errorf("%s: %w", name, errs[i]))
		}
	}
	return p.out.add(e)
}
