package main

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// Limits on what is unzipped. Sheets are streamed, whereas the other parts are held in memory.
const (
	maxSheetBytes   = 16 << 30
	maxStringsBytes = 2 << 30
	maxOtherBytes   = 64 << 20
	maxExpansion    = 500 // for a part larger than maxOtherBytes
	maxTextBytes    = 16 << 20
	maxDepth        = 1000
)

var errLongText = fmt.Errorf("%w: a cell or tag is longer than the limit of %d MiB", sdk.ErrRefused, maxTextBytes>>20)

// An archive is the zip file that holds a workbook's parts.
type archive struct {
	*zip.ReadCloser
	files map[string]*zip.File // by partKey
}

func openArchive(location string) (*archive, error) {
	zipped, err := zip.OpenReader(location)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("not an .xlsx workbook: it may be cut short, protected by a password, or an .xls or text file")
	} else if err != nil {
		return nil, err
	}
	a := &archive{zipped, map[string]*zip.File{}}
	for _, file := range zipped.File {
		a.files[partKey(file.Name)] = file
	}
	return a, nil
}

func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// A part is one XML file of an archive, being read.
type part struct {
	*xml.Decoder
	name   string
	file   io.ReadCloser
	unread int // bytes that the current token may still take
}

// open can trust the declared size, because package zip fails a file that outgrows it.
func (a *archive) open(name string, limit uint64) (*part, error) {
	file := a.files[partKey(name)]
	if file == nil {
		return nil, fmt.Errorf("not an .xlsx workbook: it has no part %q", name)
	}
	size := file.UncompressedSize64
	if size > limit {
		return nil, fmt.Errorf("%w: part %q unzips to more than the limit of %d MiB", sdk.ErrRefused, name, limit>>20)
	}
	if size > maxOtherBytes && size/maxExpansion > file.CompressedSize64 {
		return nil, fmt.Errorf("%w: part %q expands more than the limit of %d times", sdk.ErrRefused, name, maxExpansion)
	}
	unzipped, err := file.Open()
	if err != nil {
		return nil, err
	}
	p := &part{name: name, file: unzipped, unread: maxTextBytes}
	p.Decoder = xml.NewDecoder(bufio.NewReaderSize(p, 64<<10))
	return p, nil
}

// Read feeds the decoder, which holds a whole token in memory.
func (p *part) Read(buffer []byte) (int, error) {
	if p.unread <= 0 {
		return 0, errLongText
	}
	n, err := p.file.Read(buffer)
	p.unread -= n
	return n, err
}

// next returns the next token. Callers stop at their closing tag, so the part cannot end here.
func (p *part) next() (xml.Token, error) {
	p.unread = maxTextBytes
	token, err := p.RawToken()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, p.blame(err)
}

// finish reads to the end, where package zip verifies the checksum.
func (p *part) finish() error {
	_, err := io.Copy(io.Discard, p.file)
	return p.blame(err)
}

func (p *part) blame(err error) error {
	if err == nil || errors.Is(err, sdk.ErrRefused) {
		return err
	}
	// Not wrapped, lest an io.EOF pass for the end of the rows.
	return fmt.Errorf("the workbook is damaged: part %q: %v", p.name, err)
}

// decode unmarshals a small part.
func (a *archive) decode(name string, into any) error {
	p, err := a.open(name, maxOtherBytes)
	if err != nil {
		return err
	}
	if err = p.blame(xml.NewTokenDecoder(&shallow{part: p}).Decode(into)); err == nil {
		err = p.finish()
	}
	return errors.Join(err, p.file.Close())
}

// shallow limits nesting, since a decoder keeps a record of each open element.
type shallow struct {
	part  *part
	depth int
}

func (s *shallow) Token() (xml.Token, error) {
	s.part.unread = maxTextBytes
	token, err := s.part.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxDepth {
			return nil, fmt.Errorf("%w: part %q is nested deeper than the limit of %d levels", sdk.ErrRefused, s.part.name, maxDepth)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}

// A relationship links one part to another.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"` // just its last word, which all editions of the standard share
	Target string `xml:",attr"` // from the root of the archive
}

func (a *archive) relationships(owner string) ([]relationship, error) {
	var list struct{ Relationship []relationship }
	folder, name := path.Split(owner)
	err := a.decode(path.Join(folder, "_rels", name+".rels"), &list)
	for i := range list.Relationship {
		link := &list.Relationship[i]
		link.Type = path.Base(link.Type)
		if !path.IsAbs(link.Target) {
			link.Target = path.Join(folder, link.Target)
		}
	}
	return list.Relationship, err
}
