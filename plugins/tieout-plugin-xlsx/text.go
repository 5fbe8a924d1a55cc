package main

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// appendText appends the characters up to the end of the element just started.
func (p *part) appendText(dst []byte) ([]byte, error) {
	for start := len(dst); len(dst)-start <= maxTextBytes; {
		err := p.next()
		if err != nil {
			return dst, err
		}
		if p.kind == endTag {
			return unescape(dst, start), nil
		}
		if p.kind == charData || p.kind == cdata {
			if dst, err = p.appendCharacters(dst); err != nil {
				return dst, damaged(p.path, err)
			}
		}
	}
	return dst, errLongText
}

// appendRichText joins the runs of a string, without the phonetic hints that may follow them.
func (p *part) appendRichText(dst []byte, element string) ([]byte, error) {
	phonetic := false
	for start := len(dst); len(dst)-start <= maxTextBytes; {
		err := p.next()
		if err != nil || p.ends(element) {
			return dst, err
		}
		phonetic = p.starts("rPh") || phonetic && !p.ends("rPh")
		if p.starts("t") && !phonetic {
			if dst, err = p.appendText(dst); err != nil {
				return dst, err
			}
		}
	}
	return dst, errLongText
}

const escapeLength = len("_x000D_")

// escapedUnit reads the _xHHHH_ by which a workbook holds a UTF-16 unit that XML cannot.
func escapedUnit(text []byte) (unit rune, ok bool) {
	if len(text) < escapeLength || text[0] != '_' || text[1] != 'x' || text[escapeLength-1] != '_' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	return rune(n), err == nil
}

// unescape decodes dst[start:] in place.
func unescape(dst []byte, start int) []byte {
	text := dst[start:]
	if len(text) < escapeLength || bytes.IndexByte(text, '_') < 0 {
		return dst
	}
	dst = dst[:start]
	for len(text) > 0 {
		r, ok := escapedUnit(text)
		length := escapeLength
		if ok && utf16.IsSurrogate(r) {
			low, _ := escapedUnit(text[escapeLength:])
			r, length = utf16.DecodeRune(r, low), 2*escapeLength
			ok = r != utf8.RuneError
		}
		if ok {
			dst, text = utf8.AppendRune(dst, r), text[length:]
		} else {
			dst, text = append(dst, text[0]), text[1:]
		}
	}
	return dst
}
