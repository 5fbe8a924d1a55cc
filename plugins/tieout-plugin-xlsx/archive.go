package main

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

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
	zipped.RegisterDecompressor(zip.Deflate, flate.NewReader)
	a := &archive{zipped, map[string]*zip.File{}}
	for _, file := range zipped.File {
		a.files[partKey(file.Name)] = file
	}
	return a, nil
}

func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// open can trust the declared size, because package zip fails a file that outgrows it.
func (a *archive) open(name string, limit uint64) (io.ReadCloser, error) {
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
	return file.Open()
}

// decode unmarshals a small part.
func (a *archive) decode(name string, into any) error {
	file, err := a.open(name, maxOtherBytes)
	if err != nil {
		return err
	}
	if err = xml.NewTokenDecoder(&depthLimiter{decoder: xml.NewDecoder(file), part: name}).Decode(into); err == nil {
		_, err = io.Copy(io.Discard, file) // for the checksum
	}
	return errors.Join(damaged(name, err), file.Close())
}

// A depthLimiter limits nesting, since a decoder keeps a record of each open element.
type depthLimiter struct {
	decoder *xml.Decoder
	part    string
	depth   int
}

func (l *depthLimiter) Token() (xml.Token, error) {
	token, err := l.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if l.depth++; l.depth > maxDepth {
			return nil, fmt.Errorf("%w: part %q is nested deeper than the limit of %d levels", sdk.ErrRefused, l.part, maxDepth)
		}
	case xml.EndElement:
		l.depth--
	}
	return token, err
}

// A relationship links one part to another.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"` // just its last word, which all editions of the standard share
	Target string `xml:",attr"` // from the root of the archive
}

func relationshipsOf(owner string) string {
	folder, name := path.Split(owner)
	return path.Join(folder, "_rels", name+".rels")
}

func (a *archive) relationships(owner string) ([]relationship, error) {
	var list struct{ Relationship []relationship }
	err := a.decode(relationshipsOf(owner), &list)
	for i := range list.Relationship {
		link := &list.Relationship[i]
		link.Type = path.Base(link.Type)
		if !path.IsAbs(link.Target) {
			link.Target = path.Join(path.Dir(owner), link.Target)
		}
	}
	return list.Relationship, err
}
