package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

// The two functions below list a document's tags and text, up to the tag that ends its root.

func scannedTokens(input io.Reader, readBytes int) (tokens []string, err error) {
	s := scanner{input: input, readBytes: readBytes}
	for err == nil && !s.ends("root") {
		if err = s.next(); err != nil {
			break
		}
		switch s.kind {
		case startTag:
			tokens = append(tokens, fmt.Sprintf("<%s r=%s", s.name, s.attribute("r")))
		case endTag:
			tokens = append(tokens, "/"+string(s.name))
		case charData, cdata:
			var text []byte
			text, err = s.appendCharacters(nil)
			tokens = append(tokens, string(text))
		case ignored:
		}
	}
	return tokens, err
}

func standardTokens(document string) (tokens []string, err error) {
	for decoder := xml.NewDecoder(strings.NewReader(document)); err == nil && !slices.Contains(tokens, "/root"); {
		var token xml.Token
		token, err = decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			var reference string
			if at := slices.IndexFunc(token.Attr, func(a xml.Attr) bool { return a.Name == xml.Name{Local: "r"} }); at >= 0 {
				reference = token.Attr[at].Value
			}
			tokens = append(tokens, fmt.Sprintf("<%s r=%s", token.Name.Local, reference))
		case xml.EndElement:
			tokens = append(tokens, "/"+token.Name.Local)
		case xml.CharData:
			tokens = append(tokens, string(token))
		}
	}
	return tokens, err
}

func TestScannerAgreesWithTheStandardLibrary(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<c>", "</c>", "<x:c/>", "</x:c\n>", `<c r="A1"/>`, `<c x:r='2' r = 'a>"/' t="s" >`, `<é-1.a r=""` + "\t/>",
		"text", " ", "\r", "\n", "é😀", ">", ";", "&amp;", "&lt;&gt;&quot;&apos;", "&#13;", "&#x1F600;",
		"<![CDATA[<c>&amp;]\r\n]]>", "<![CDATA[]]>", "<!-- <c> -->", "<?go <c> ?>",
	})
	faults := rapid.SampledFrom([]string{"& ", "&none;", "&#x110000;", "&#;", "\xff", "<c r>", "<c r=1>", `<c r="<">`, "<c/ >", "</c r>"})
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces")
		if rapid.IntRange(0, 3).Draw(t, "fault") == 3 {
			parts = slices.Insert(parts, len(parts)/2, faults.Draw(t, "which"))
		}
		document := "<root>" + strings.Join(parts, "") + "</root>"
		want, wantErr := standardTokens(document)
		for _, input := range []io.Reader{strings.NewReader(document), iotest.OneByteReader(strings.NewReader(document))} {
			got, err := scannedTokens(input, rapid.IntRange(1, 64).Draw(t, "readBytes"))
			if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%q gave %q, %v; want %q, %v", document, got, err, want, wantErr)
			}
		}
		cut := document[:rapid.IntRange(0, len(document)-1).Draw(t, "cut")]
		if _, err := scannedTokens(strings.NewReader(cut), 16); err == nil {
			t.Fatalf("%q was read as whole", cut)
		}
	})
}
