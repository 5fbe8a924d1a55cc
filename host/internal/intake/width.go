package intake

import (
	"fmt"
	"sync"
)

// shortRows counts the rows that were padded with blanks.
type shortRows struct {
	mu           sync.Mutex
	Count        int64
	Record, Line int64 // of the first
}

func (s *shortRows) add(count, record, line int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Count == 0 || record < s.Record {
		s.Record, s.Line = record, line
	}
	s.Count += count
}

func (s *shortRows) String() string {
	place := fmt.Sprintf("on line %d", s.Line)
	if s.Line == 0 {
		place = fmt.Sprintf("at record %d", s.Record)
	}
	if s.Count == 1 {
		return "1 row is shorter than the header and was padded with blanks, " + place
	}
	return fmt.Sprintf("%d rows are shorter than the header and were padded with blanks, the first %s", s.Count, place)
}

// checkWidths counts short rows and gives them the header's width. It ends the chunk before a
// row that is too long.
func (in *Input) checkWidths(c *Chunk) (err error) {
	want := uint32(len(in.Columns))
	count, first := int64(0), 0
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Width == want {
			continue
		}
		if row.Width > want {
			err = c.Fail(i, int(want), fmt.Errorf("the row has %d fields but the header has %d", row.Width, want))
			c.Rows, c.Cells = c.Rows[:i], c.Cells[:i*c.Stride]
			break
		}
		if count == 0 {
			first = i
		}
		row.Width = want
		count++
	}
	if count > 0 {
		in.short.add(count, c.record(first), c.line(first))
	}
	return err
}
