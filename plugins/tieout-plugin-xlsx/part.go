package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tieout/tieout/sdk"
)

const chunkBytes = 256 << 10

// A part is one large XML file of an archive, which is inflated a chunk ahead of its scanner.
type part struct {
	scanner
	path     string
	pipe     *io.PipeReader
	inflater sync.WaitGroup
}

func (a *archive) openPart(name string, limit uint64) (*part, error) {
	file, err := a.open(name, limit)
	if err != nil {
		return nil, err
	}
	reader, writer := io.Pipe()
	p := &part{scanner: scanner{input: reader, readBytes: chunkBytes}, path: name, pipe: reader}
	p.inflater.Go(func() {
		chunks := bufio.NewWriterSize(writer, chunkBytes)
		_, err := chunks.ReadFrom(file)
		writer.CloseWithError(errors.Join(err, chunks.Flush(), file.Close()))
	})
	return p, nil
}

func (p *part) next() error {
	if err := p.scanner.next(); err != nil {
		return damaged(p.path, err)
	}
	return nil
}

// finish reads to the end, where package zip verifies the checksum.
func (p *part) finish() error {
	_, err := io.Copy(io.Discard, p.pipe)
	return damaged(p.path, err)
}

func (p *part) close() error {
	defer p.inflater.Wait()
	return p.pipe.Close()
}

func damaged(part string, err error) error {
	if err == nil || errors.Is(err, sdk.ErrRefused) {
		return err
	}
	// Not wrapped, lest an io.EOF pass for the end of the rows.
	return fmt.Errorf("the workbook is damaged: part %q: %v", part, err)
}
