package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asUTF8 decodes a statement by its byte order mark, else the named encoding, else the declared one.
// UTF-8 is left as it is, so that bytes that are not valid stay visible.
func asUTF8(raw io.Reader, named string) (_ *bufio.Reader, decoded bool, err error) {
	in := bufio.NewReaderSize(raw, headBytes)
	head, err := peek(in)
	if err != nil {
		return nil, false, err
	}
	var fallback transform.Transformer = transform.Nop
	switch name := strings.ToLower(cmp.Or(named, declaredEncoding(head))); strings.NewReplacer("-", "", "_", "").Replace(name) {
	case "", "utf8", "utf8sig", "usascii", "ascii", "none":
	default:
		found, err := lookupEncoding(name)
		if err != nil {
			return nil, false, err
		}
		fallback, decoded = found.NewDecoder(), true
	}
	return bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(fallback)), headBytes), decoded, nil
}

// declaredEncoding reads an XML declaration, or the header of OFX 1.
func declaredEncoding(head []byte) string {
	if found := regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([^"']+)`).FindSubmatch(head); found != nil {
		if bytes.HasPrefix(bytes.ToLower(found[1]), []byte("utf")) {
			return "" // what could be read this far is not UTF-16, whatever it says
		}
		return string(found[1])
	}
	header, _, _ := bytes.Cut(head, []byte("<"))
	charset := regexp.MustCompile(`(?s)OFXHEADER.*ENCODING: *USASCII.*CHARSET: *(\S+)`).FindSubmatch(header)
	if charset == nil {
		return ""
	}
	name := string(charset[1])
	switch {
	case strings.HasPrefix(name, "8859"):
		return "iso-" + name
	case strings.Trim(name, "0123456789") == "":
		return "cp" + name
	}
	return name
}

func lookupEncoding(name string) (encoding.Encoding, error) {
	for _, candidate := range []string{name, strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "_", "-")} {
		if found, err := htmlindex.Get(candidate); err == nil {
			return found, nil
		}
		if found, err := ianaindex.IANA.Encoding(candidate); err == nil && found != nil { // it has the DOS code pages
			return found, nil
		}
	}
	return nil, fmt.Errorf("unknown encoding %q; set the option encoding to one such as utf-8, cp1252 or cp850", name)
}
