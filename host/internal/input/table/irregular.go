package table

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A recordSuspecter is a splitter that can tell a misreading from the text of an irregular record.
type recordSuspecter interface {
	SuspectRecord(record []byte, short bool) (sdk.Suspicion, bool)
}

// An irregularRecord is the first that raised one kind of suspicion.
type irregularRecord struct {
	sdk.Suspicion
	record, line int64
}

// suspectRecords shows the reader the records of a chunk that are short or may span lines.
func (s *side) suspectRecords(c *Chunk) {
	suspecter, ok := s.in.splitter.(recordSuspecter)
	last := len(c.Rows) - 1
	if !ok || last < 0 || len(c.Starts) <= last+1 {
		return
	}
	width, rows, row := uint32(s.in.schema.Width), c.Rows, 0
	if !c.uneven && int(rows[last].Line-rows[0].Line) == last {
		row = last
	}
	for ; row <= last; row++ {
		r := rows[row]
		short := r.Width < width
		if !short && row < last && rows[row+1].Line == r.Line+1 {
			continue
		}
		record := c.Data[c.Starts[row]:c.Starts[row+1]]
		if suspicion, found := suspecter.SuspectRecord(record, short); found {
			s.noteIrregular(irregularRecord{suspicion, c.record(row), c.line(row)})
		}
	}
}

func (s *side) noteIrregular(found irregularRecord) {
	s.in.mu.Lock()
	defer s.in.mu.Unlock()
	for i, earlier := range s.irregular {
		if earlier.Kind == found.Kind {
			if found.record < earlier.record {
				s.irregular[i] = found
			}
			return
		}
	}
	s.irregular = append(s.irregular, found)
}

func (s *side) raiseIrregular() {
	slices.SortFunc(s.irregular, func(a, b irregularRecord) int { return cmp.Compare(a.record, b.record) })
	for _, r := range s.irregular {
		r.Evidence = s.in.place(r.record, r.line) + ", " + r.Evidence
		s.in.Suspect(r.Suspicion)
	}
}
