package main

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

func ends(token xml.Token, name string) bool {
	end, ok := token.(xml.EndElement)
	return ok && end.Name.Local == name
}

// appendText appends the characters up to the end of the element just started.
func (p *part) appendText(dst []byte) ([]byte, error) {
	for start := len(dst); len(dst)-start <= maxTextBytes; {
		token, err := p.next()
		switch token := token.(type) {
		case nil:
			return dst, err
		case xml.CharData:
			dst = append(dst, token...)
		case xml.EndElement:
			return unescape(dst, start), nil
		}
	}
	return dst, errLongText
}

// appendRichText joins the runs of a string, without the phonetic hints that may follow them.
func (p *part) appendRichText(dst []byte, element string) ([]byte, error) {
	phonetic := false
	for start := len(dst); len(dst)-start <= maxTextBytes; {
		token, err := p.next()
		if err != nil || ends(token, element) {
			return dst, err
		}
		tag, _ := token.(xml.StartElement)
		phonetic = tag.Name.Local == "rPh" || phonetic && !ends(token, "rPh")
		if tag.Name.Local == "t" && !phonetic {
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
	if !bytes.Contains(text, []byte("_x")) {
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
