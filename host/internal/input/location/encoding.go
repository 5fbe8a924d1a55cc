package location

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/sdk"
)

// A charset is a text encoding. Its zero value is UTF-8, which is read as it stands.
type charset struct {
	name     string
	encoding encoding.Encoding
}

// CheckEncoding fails if an encoding's name is unknown.
func CheckEncoding(name string) error {
	_, err := lookupEncoding(name)
	return err
}

// lookupEncoding takes IANA's names and Python's.
func lookupEncoding(name string) (charset, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	switch plain {
	case "", "utf8", "utf8sig", "u8", "utf", "cp65001":
		return charset{}, nil
	case "utf16", "utf16le", "u16":
		return charset{name, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, nil
	case "utf32", "utf32le", "u32":
		return charset{name, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}, nil
	case "utf32be":
		return charset{name, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}, nil
	}
	aliases := map[string]string{
		"ascii": "us-ascii", "latin": "latin1", "latin9": "iso-8859-15", "macroman": "macintosh",
		"utf16be": "utf-16be", "sjis": "shift_jis", "shiftjis": "shift_jis", "cp932": "shift_jis",
		"eucjp": "euc-jp", "euckr": "euc-kr", "cp949": "euc-kr", "gb2312": "gbk", "cp950": "big5",
		"koi8r": "koi8-r", "koi8u": "koi8-u",
	}
	for _, candidate := range []string{
		name, plain, aliases[plain],
		regexp.MustCompile(`^(?:cp|windows)(125\d|874)$`).ReplaceAllString(plain, "windows-$1"),
		regexp.MustCompile(`^iso8859(\d+)$`).ReplaceAllString(plain, "iso-8859-$1"),
	} {
		if found, err := ianaindex.IANA.Encoding(candidate); err == nil && found != nil {
			return charset{name, found}, nil
		}
	}
	return charset{}, fmt.Errorf("unknown encoding %q; try utf-8, utf-16, latin-1 or cp1252", name)
}

// forStart returns how to decode a source that starts with head, nil for UTF-8, and the length of
// its byte order mark. A mark outranks the stated encoding.
func (c charset) forStart(head []byte) (decoding *charset, mark int) {
	for _, marked := range [][2]string{
		{"\xef\xbb\xbf", "utf-8"},
		{"\xff\xfe\x00\x00", "utf-32le"}, {"\x00\x00\xfe\xff", "utf-32be"},
		{"\xff\xfe", "utf-16le"}, {"\xfe\xff", "utf-16be"},
	} {
		if bytes.HasPrefix(head, []byte(marked[0])) {
			c, _ = lookupEncoding(marked[1])
			mark = len(marked[0])
			break
		}
	}
	if c.encoding == nil {
		return nil, mark
	}
	return &c, mark
}

// transcode returns r as UTF-8 with no byte order mark.
func transcode(r io.Reader, named charset) io.Reader {
	buffered := bufio.NewReaderSize(r, 64<<10)
	head, err := buffered.Peek(4)
	if err != nil && err != io.EOF {
		return readerFunc(func([]byte) (int, error) { return 0, err })
	}
	decoding, mark := named.forStart(head)
	_, _ = buffered.Discard(mark) // these bytes are buffered
	if decoding == nil {
		return buffered
	}
	return transform.NewReader(buffered, &strictDecoder{Decoder: decoding.encoding.NewDecoder(), charset: *decoding})
}

// A strictDecoder fails where the library's would write U+FFFD in place of bytes that it cannot
// decode, which could make unequal cells equal.
type strictDecoder struct {
	*encoding.Decoder
	charset
	lines int64
}

func (d *strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Decoder.Transform(dst, src, atEOF)
	text := dst[:written]
	if at := bytes.Index(text, []byte("\uFFFD")); at >= 0 {
		// The character is genuine only if it encodes back to the bytes that were read.
		if again, encodeErr := d.encoding.NewEncoder().Bytes(text); encodeErr != nil || !bytes.Equal(again, src[:read]) {
			line := d.lines + int64(bytes.Count(text[:at], []byte("\n"))) + 1
			return at, read, hint.Advise(fmt.Errorf("line %d: the bytes are not valid %s", line, d.name),
				hint.Say("; name the right encoding with ", sdk.Setting{Name: "encoding"}))
		}
	}
	d.lines += int64(bytes.Count(text, []byte("\n")))
	return written, read, err
}
