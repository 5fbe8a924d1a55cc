package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	quotedText
	numeral
	symbol
)

// A token's text is without its quotes.
type token struct {
	kind     tokenKind
	text     string
	from, to int
}

// is reports whether the token is a symbol, or a keyword in any letter case.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

// tokenize ends the tokens with one of the kind end.
func tokenize(source string) (tokens []token, err error) {
	numerals := regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	for at := 0; ; {
		rest := strings.TrimLeftFunc(source[at:], unicode.IsSpace)
		if at = len(source) - len(rest); rest == "" {
			return append(tokens, token{end, "", at, at}), nil
		}
		t, err := firstToken(rest, numerals)
		if err != nil {
			return nil, &Error{source, at, err}
		}
		t.from, t.to = at, at+t.to
		tokens, at = append(tokens, t), t.to
	}
}

func firstToken(text string, numerals *regexp.Regexp) (token, error) {
	plain := func(kind tokenKind, text string) (token, error) { return token{kind, text, 0, len(text)}, nil }
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case first == '\'':
		return quoted(quotedText, text)
	case first == '"':
		return quoted(quotedName, text)
	case first == '_' || unicode.IsLetter(first):
		return plain(word, strings.TrimSuffix(text, strings.TrimLeftFunc(text, isInWord)))
	}
	if digits := numerals.FindString(text); digits != "" {
		if next, _ := utf8.DecodeRuneInString(text[len(digits):]); isInWord(next) {
			return token{}, errors.New("a name that starts with a digit needs double quotes")
		}
		return plain(numeral, digits)
	}
	for _, known := range []string{"||", "<>", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "(", ")", ","} {
		if strings.HasPrefix(text, known) {
			return plain(symbol, known)
		}
	}
	return token{}, fmt.Errorf("%q has no meaning here; write text in 'single quotes' and a name in \"double quotes\"", first)
}

func isInWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// quoted reads up to the next quote like the first that is not doubled.
func quoted(kind tokenKind, text string) (token, error) {
	quote := text[:1]
	for at := 1; ; at++ {
		length := strings.Index(text[at:], quote)
		if length < 0 {
			return token{}, errors.New("this quote is never closed")
		}
		if at += length + 1; !strings.HasPrefix(text[at:], quote) {
			return token{kind, strings.ReplaceAll(text[1:at-1], quote+quote, quote), 0, at}, nil
		}
	}
}
