package main

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"github.com/tieout/tieout/sdk"
)

// A spool keeps batches in a temporary file.
type spool struct {
	file    *os.File
	encoder *gob.Encoder
	batches int
}

type spooledBatch struct {
	Data  []byte
	Cells []sdk.Span
	Rows  []sdk.Row
	Nulls []uint64
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "tieout-mysql-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // so that a killed run leaves nothing; Windows must wait for replay
	return &spool{file: file, encoder: gob.NewEncoder(file)}, nil
}

func (s *spool) add(b *sdk.Batch) error {
	if err := s.encoder.Encode(spooledBatch{b.Data, b.Cells, b.Rows, b.Nulls}); err != nil {
		return fmt.Errorf("cannot set rows aside: %w", err)
	}
	s.batches++
	return nil
}

// replay visits each batch, and then discards the file.
func (s *spool) replay(visit func(*sdk.Batch) error) error {
	defer func() { _, _ = s.file.Close(), os.Remove(s.file.Name()) }()
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := gob.NewDecoder(s.file)
	for range s.batches {
		var b spooledBatch
		if err := decoder.Decode(&b); err != nil {
			return fmt.Errorf("cannot read back the rows that were set aside: %v", err) // never as io.EOF
		}
		if err := visit(&sdk.Batch{Data: b.Data, Cells: b.Cells, Rows: b.Rows, Nulls: b.Nulls}); err != nil {
			return err
		}
	}
	return nil
}
