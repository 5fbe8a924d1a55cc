package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

type tokenKind uint8

const (
	ignored tokenKind = iota // a comment or a processing instruction
	startTag
	endTag
	charData
	cdata
)

// A scanner splits UTF-8 XML into tokens without allocating, several times as fast as encoding/xml.
// It does not check that tags nest, nor text that is not asked for. A token is valid until the next.
type scanner struct {
	input     io.Reader
	readBytes int    // the least room that a read is given
	buffer    []byte // read, and scanned up to position
	position  int

	kind       tokenKind
	name       []byte // without its prefix
	attributes []attribute
	text       []byte
	selfClosed bool
}

type attribute struct{ name, value []byte }

// maxAttributes is far more than any tag of a sheet has, and bounds the memory for one.
const maxAttributes = 1000

var (
	errIncomplete = errors.New("the token goes on past the buffer")
	errBadTag     = errors.New("a tag is malformed")
)

// next moves to the next token. Callers stop at their closing tag, so the input cannot end here.
func (s *scanner) next() error {
	if s.selfClosed {
		s.kind, s.selfClosed = endTag, false
		return nil
	}
	for {
		length, err := s.scan(s.buffer[s.position:])
		if err == nil {
			s.position += length
			return nil
		}
		if errors.Is(err, errIncomplete) {
			err = s.refill()
		}
		if err != nil {
			return err
		}
	}
}

// refill at least doubles an incomplete token, so that scanning it afresh takes linear time.
func (s *scanner) refill() error {
	pending := s.buffer[s.position:]
	if len(pending) > maxTextBytes {
		return errLongText
	}
	wanted := max(1, min(len(pending), maxTextBytes+1-len(pending)))
	room := s.buffer[:cap(s.buffer)]
	if size := len(pending) + max(wanted, s.readBytes); size > len(room) {
		room = make([]byte, size+s.readBytes)
	}
	kept := copy(room, pending)
	n, err := io.ReadAtLeast(s.input, room[kept:], wanted)
	s.buffer, s.position = room[:kept+n], 0
	switch {
	case n > 0 && errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return err
}

func (s *scanner) scan(data []byte) (length int, err error) {
	if len(data) < 2 {
		return 0, errIncomplete
	}
	switch {
	case data[0] != '<':
		if length = bytes.IndexByte(data, '<'); length < 0 {
			return 0, errIncomplete
		}
		s.kind, s.text = charData, data[:length]
		return length, nil
	case data[1] == '/':
		s.kind = endTag
		end := skipSpace(data, s.scanName(data, 2))
		return closeTag(data, end)
	case data[1] == '?':
		return s.scanSection(data, ignored, "<?", "?>")
	case data[1] != '!':
		return s.scanStartTag(data)
	case len(data) > 2 && data[2] == '[':
		return s.scanSection(data, cdata, "<![CDATA[", "]]>")
	}
	return s.scanSection(data, ignored, "<!--", "-->")
}

func (s *scanner) scanSection(data []byte, kind tokenKind, opening, closing string) (int, error) {
	if len(data) < len(opening) {
		return 0, errIncomplete
	}
	if string(data[:len(opening)]) != opening {
		return 0, errBadTag // a document type too, which the standard forbids in a workbook
	}
	text, _, found := bytes.Cut(data[len(opening):], []byte(closing))
	if !found {
		return 0, errIncomplete
	}
	s.kind, s.text = kind, text
	return len(opening) + len(text) + len(closing), nil
}

func isNameByte(b byte) bool { return b > '>' || b > '/' && b <= ':' || b == '-' || b == '.' }

func skipSpace(data []byte, at int) int {
	for at < len(data) && data[at] <= ' ' {
		at++
	}
	return at
}

func (s *scanner) scanName(data []byte, start int) (end int) {
	for end = start; end < len(data) && isNameByte(data[end]); end++ {
		if data[end] == ':' {
			start = end + 1
		}
	}
	s.name = data[start:end]
	return end
}

func closeTag(data []byte, at int) (int, error) {
	if at >= len(data) {
		return 0, errIncomplete
	}
	if data[at] != '>' {
		return 0, errBadTag
	}
	return at + 1, nil
}

func (s *scanner) scanStartTag(data []byte) (int, error) {
	s.kind, s.attributes = startTag, s.attributes[:0]
	at := skipSpace(data, s.scanName(data, 1))
	for at < len(data) && isNameByte(data[at]) {
		start := at
		for at < len(data) && isNameByte(data[at]) {
			at++
		}
		equals := skipSpace(data, at)
		quote := skipSpace(data, equals+1)
		if quote >= len(data) {
			return 0, errIncomplete
		}
		if data[equals] != '=' || data[quote] != '"' && data[quote] != '\'' || len(s.attributes) == maxAttributes {
			return 0, errBadTag
		}
		end := quote + 1
		for end < len(data) && data[end] != data[quote] && data[end] != '<' {
			end++
		}
		if end < len(data) && data[end] == '<' {
			return 0, errBadTag
		}
		s.attributes = append(s.attributes, attribute{data[start:at], data[quote+1 : end]})
		at = skipSpace(data, end+1)
	}
	if at < len(data) && data[at] == '/' {
		length, err := closeTag(data, at+1)
		s.selfClosed = err == nil
		return length, err
	}
	return closeTag(data, at)
}

func (s *scanner) starts(name string) bool { return s.kind == startTag && string(s.name) == name }
func (s *scanner) ends(name string) bool   { return s.kind == endTag && string(s.name) == name }

// attribute returns a value of the start tag as it is written, or nil.
func (s *scanner) attribute(name string) []byte {
	for i := range s.attributes {
		if string(s.attributes[i].name) == name {
			return s.attributes[i].value
		}
	}
	return nil
}

// appendCharacters appends the token's text, with references resolved and line ends as line feeds.
func (s *scanner) appendCharacters(dst []byte) ([]byte, error) {
	text, plain := s.text, true
	for _, b := range text {
		if b == '&' || b == '\r' || b >= utf8.RuneSelf {
			plain = false
			break
		}
	}
	if plain {
		return append(dst, text...), nil
	}
	if !utf8.Valid(text) {
		return dst, errors.New("invalid UTF-8")
	}
	for at := 0; at < len(text); at++ {
		switch b := text[at]; {
		case b == '&' && s.kind == charData:
			name, _, found := bytes.Cut(text[at+1:], []byte(";"))
			r, known := referenced(name)
			if !found || !known {
				return dst, fmt.Errorf("invalid character reference %.20q", text[at:])
			}
			dst, at = utf8.AppendRune(dst, r), at+len(name)+1
		case b != '\r':
			dst = append(dst, b)
		case at+1 == len(text) || text[at+1] != '\n':
			dst = append(dst, '\n')
		}
	}
	return dst, nil
}

func referenced(name []byte) (r rune, known bool) {
	switch string(name) {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, isNumber := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, isHex := bytes.CutPrefix(digits, []byte("x")); isHex {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(string(digits), base, 31)
	return rune(n), isNumber && err == nil && n <= utf8.MaxRune
}
