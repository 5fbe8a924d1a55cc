package main

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tieout/tieout/sdk"
)

const (
	maxElementBytes = 64 << 20
	maxDepth        = 100
)

// A camtParser streams a document, and decodes each account, balance and entry whole.
type camtParser struct {
	out     *output
	tokens  *boundedTokens
	decoder *xml.Decoder
}

func parseCAMT(in *bufio.Reader, out *output) error {
	p := &camtParser{out: out, tokens: newBoundedTokens(in)}
	p.decoder = xml.NewTokenDecoder(p.tokens)
	for statements := 0; ; {
		token, err := p.next()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "Stmt" {
			statements++
			err = p.statement()
		}
		syntax, malformed := errors.AsType[*xml.SyntaxError](err)
		switch {
		case errors.Is(err, io.EOF) && statements == 0:
			return errors.New("the file holds no statement")
		case errors.Is(err, io.EOF):
			return nil
		case malformed && strings.Contains(syntax.Msg, "EOF"):
			return at(p.tokens.line(), errors.New("the file is cut off"))
		case malformed && strings.Contains(syntax.Msg, "UTF-8"):
			return at(p.tokens.line(), errEncoding)
		case malformed:
			return at(p.tokens.line(), fmt.Errorf("the XML is malformed: %s", syntax.Msg))
		case err != nil:
			return err
		}
	}
}

func (p *camtParser) next() (xml.Token, error) {
	p.tokens.room = maxElementBytes
	return p.decoder.Token()
}

// statement reads the rest of a Stmt.
func (p *camtParser) statement() error {
	var account camtAccount
	var b balances
	var previous amount
	for {
		token, err := p.next()
		if err != nil {
			return err
		}
		line := p.tokens.line()
		switch element := token.(type) {
		case xml.EndElement:
			if b.opening.value == nil {
				b.opening = previous
			}
			return at(line, b.check())
		case xml.StartElement:
			switch element.Name.Local {
			case "Acct":
				err = p.decoder.DecodeElement(&account, &element)
			case "Bal":
				err = p.balance(&element, map[string]*amount{"OPBD": &b.opening, "PRCD": &previous, "CLBD": &b.closing})
			case "Ntry":
				err = p.entry(&element, strings.TrimSpace(cmp.Or(account.IBAN, account.Other)), &b)
			default:
				err = p.decoder.Skip()
			}
		}
		if err != nil {
			return err
		}
	}
}

// balance stores a Bal under its type, if that is wanted.
func (p *camtParser) balance(start *xml.StartElement, wanted map[string]*amount) (err error) {
	var balance camtBalance
	line := p.tokens.line()
	if err := p.decoder.DecodeElement(&balance, start); err != nil {
		return err
	}
	if target := wanted[strings.TrimSpace(balance.Type)]; target != nil {
		*target, err = balance.signed()
	}
	return at(line, err)
}

func (p *camtParser) entry(start *xml.StartElement, account string, b *balances) error {
	var decoded camtEntry
	e := &entry{line: p.tokens.line(), account: account}
	if err := p.decoder.DecodeElement(&decoded, start); err != nil || !decoded.booked() {
		return err
	}
	if err := decoded.fill(e); err != nil {
		return at(e.line, err)
	}
	b.movement = b.movement.plus(e.amount)
	return p.out.add(e)
}

// boundedTokens refuses elements that are too deep, or longer than the room that they were given.
type boundedTokens struct {
	in          *bufio.Reader
	raw         *xml.Decoder
	depth, room int
}

func newBoundedTokens(in *bufio.Reader) *boundedTokens {
	t := &boundedTokens{in: in}
	t.raw = xml.NewDecoder(t)
	t.raw.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return t
}

func (t *boundedTokens) line() int64 {
	line, _ := t.raw.InputPos()
	return int64(line)
}

func (t *boundedTokens) Read(p []byte) (int, error) {
	if t.room <= 0 {
		return 0, at(t.line(), fmt.Errorf("%w: an element is longer than %d MiB", sdk.ErrRefused, maxElementBytes>>20))
	}
	n, err := t.in.Read(p)
	t.room -= n
	return n, err
}

func (t *boundedTokens) Token() (xml.Token, error) {
	token, err := t.raw.Token()
	switch token.(type) {
	case xml.StartElement:
		if t.depth++; t.depth > maxDepth {
			return nil, at(t.line(), fmt.Errorf("%w: the XML is nested more than %d levels deep", sdk.ErrRefused, maxDepth))
		}
	case xml.EndElement:
		t.depth--
	}
	return token, err
}
