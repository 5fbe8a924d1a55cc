package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/sdk"
)

// startBatches tells a reader that can only go in order what is wanted of it.
func (s *side) startBatches() (err error) {
	in := s.in
	if in.opened != nil {
		in.opened.Stream()
	}
	if r := in.span; r != nil {
		s.records, s.offset = r.Records, in.reader.(restrictable).Restrict(r.Offset, r.Stop, r.Records)
	}
	if projector, ok := in.reader.(sdk.Projector); ok {
		s.projected, err = true, projector.Project(s.Reads)
	}
	switch {
	case err != nil:
	case in.selected != nil:
		err = in.reader.(sdk.Selector).Select(in.selected)
	case in.vectors:
		in.reader.(sdk.Vectorizer).Vectorize()
	}
	return err
}

// loadBatch fills the chunk from such a reader.
func (s *side) loadBatch(ctx context.Context, c *Chunk, w *worker) error {
	c.Data, c.Starts = w.buffer, nil
	c.Reset()
	err := s.readBatch(ctx, c)
	if errors.Is(err, errAbandoned) {
		return err
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err := s.numbering.Enter(c); err != nil {
		return err
	}
	c.First = s.records
	s.records += int64(c.Len())
	s.numbering.Leave(c)
	if selected := s.in.selected; selected != nil {
		if c.First+int64(c.Len()) > int64(len(selected)) {
			c.truncate(0)
			return errSelection
		}
		c.Numbers = selected[c.First:]
		c.Numbers = c.Numbers[:c.Len()]
	}
	if s.in.vectors && len(c.Rows) > 0 {
		c.truncate(0)
		return errors.New("the reader sent text when it was asked for vectors")
	}
	return cmp.Or(s.checkCells(c, err == nil), err)
}

func (s *side) readBatch(ctx context.Context, c *Chunk) (err error) {
	s.reading.Lock()
	if s.exhausted.Load() {
		s.reading.Unlock()
		return errAbandoned
	}
	c.Seq = s.claimed.Add(1) - 1
	var fill func(*sdk.Batch) error
	if pager, ok := s.in.reader.(sdk.Pager); ok {
		fill, err = pager.NextPage(ctx)
	} else {
		err = s.in.reader.Read(ctx, &c.Batch)
	}
	if err != nil {
		s.exhausted.Store(true)
	}
	s.reading.Unlock()
	if err == nil && fill != nil {
		return fill(&c.Batch)
	}
	return err
}

// checkCells ends the chunk where a reader's cells do not fit its rows. Only one that failed may
// leave a row unfinished.
func (s *side) checkCells(c *Chunk, finished bool) error {
	start := uint32(0)
	for i, row := range c.Rows {
		cells := row.End - start
		if start = row.End; !s.projected {
			c.Rows[i].Width = max(row.Width, cells)
		} else if int(cells) > c.Stride {
			err := c.Fail(i, -1, fmt.Errorf("the reader sent %d cells for a row of %d columns", cells, c.Stride))
			c.truncate(i)
			return err
		}
	}
	stray := len(c.Cells) - int(start)
	if c.Cells = c.Cells[:start]; stray > 0 && finished {
		return &sdk.InputError{Record: s.in.schema.HeaderRecords + c.First + int64(len(c.Rows)) + 1, Err: errors.New("the reader left cells outside any row")}
	}
	return nil
}
