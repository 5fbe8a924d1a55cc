package main

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"
)

// An ofxTag is a tag, in upper case and with any slash, and the text up to the next tag.
type ofxTag struct {
	name, text string
	line       int64
}

// An ofxScanner reads both the SGML of OFX 1, whose values have no closing tag, and the XML of
// OFX 2. Banks mix the two, and leave & and < in text, so no XML parser will do.
type ofxScanner struct {
	in          *bufio.Reader
	line        int64
	pending     ofxTag
	tag, entity *regexp.Regexp
}

func newOFXScanner(in *bufio.Reader) *ofxScanner {
	return &ofxScanner{
		in: in, line: 1,
		tag:    regexp.MustCompile(`^(/?(?:[A-Z][A-Z0-9._]*|[a-z][a-z0-9._]*))(?:\s+[\w:]+="[^"<>]*")*\s*/?>`),
		entity: regexp.MustCompile(`&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);`),
	}
}

// next returns the next tag, or io.EOF. The first has no name, and holds any header.
func (s *ofxScanner) next() (ofxTag, error) {
	const longestTag = 512
	current := s.pending
	var text strings.Builder
	for s.pending = (ofxTag{}); s.pending.name == ""; {
		plain, err := s.through("<")
		if text.WriteString(s.entity.ReplaceAllStringFunc(plain, html.UnescapeString)); errors.Is(err, io.EOF) && current.name != "" {
			break
		} else if err != nil {
			return current, err
		}
		ahead, _ := s.in.Peek(longestTag) // an error comes again with the next read
		switch found := s.tag.FindSubmatch(ahead); {
		case found != nil:
			s.pending = ofxTag{name: strings.ToUpper(string(found[1])), line: s.line}
			_, err = s.through(">")
		case bytes.HasPrefix(ahead, []byte("![CDATA[")):
			plain, err = s.through("]]>")
			text.WriteString(strings.TrimPrefix(plain, "![CDATA["))
		case bytes.HasPrefix(ahead, []byte("!--")):
			_, err = s.through("-->")
		case bytes.HasPrefix(ahead, []byte("?")):
			_, err = s.through("?>")
		default:
			text.WriteByte('<')
		}
		if err == nil && text.Len() > maxFieldBytes {
			err = at(s.line, errLongField)
		}
		if err != nil {
			return current, err
		}
	}
	current.text = strings.TrimSpace(text.String())
	return current, nil
}

// through consumes the text up to and including an ending, and returns what stood before that.
func (s *ofxScanner) through(ending string) (string, error) {
	var read []byte
	for !bytes.HasSuffix(read, []byte(ending)) {
		more, err := s.in.ReadSlice(ending[len(ending)-1])
		read, s.line = append(read, more...), s.line+int64(bytes.Count(more, []byte("\n")))
		if len(read) > maxFieldBytes {
			return "", at(s.line, errLongField)
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return string(read), err
		}
	}
	return string(read[:len(read)-len(ending)]), nil
}
