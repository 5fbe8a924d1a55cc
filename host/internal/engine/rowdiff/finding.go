package rowdiff

import (
	"encoding/binary"
	"iter"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A stored finding has its row's number for Hi. That of a pair has the right row's number for Lo,
// and as data the count and the indexes of the mismatching cells, and then both rows, the left one
// after its length. Any other has the row's cells, and if it is one-sided the hash of its key's
// loose form for Lo.

func appendPair(dst []byte, mismatches []int, left, right []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(mismatches)))
	for _, column := range mismatches {
		dst = binary.AppendUvarint(dst, uint64(column))
	}
	return append(pack.Append(dst, left), right...)
}

// A finding is a stored finding, unpacked. Its cells point into the record.
type finding struct {
	Match
	mismatches []int
}

func (l *layout) newFinding() *finding { return &finding{Match: Match{Cells: l.newCells()}} }

func (f *finding) unpack(kind Kind, record spill.Record) {
	f.Kind, f.mismatches = kind, f.mismatches[:0]
	if kind != Paired {
		f.Row[f.Side()] = int64(record.Hi)
		pack.Split(f.Cells[f.Side()], record.Data)
		return
	}
	count, rest := pack.CutNumber(record.Data)
	for range count {
		var column int
		column, rest = pack.CutNumber(rest)
		f.mismatches = append(f.mismatches, column)
	}
	left, right := pack.Cut(rest)
	f.Row = [2]int64{int64(record.Hi), int64(record.Lo)}
	pack.Split(f.Cells[job.Left], left)
	pack.Split(f.Cells[job.Right], right)
}

// A findingSet is all that a result reads from.
type findingSet struct {
	*layout
	sorted [kinds]*spill.Sorter
}

func (s *findingSet) changes(of ...Kind) iter.Seq2[*sdk.RowChange, error] {
	return func(yield func(*sdk.RowChange, error) bool) {
		f := s.newFinding()
		var m spill.Merger
		for _, kind := range of {
			more := true
			for m.Start(s.sorted[kind], 0); more && m.Next(); {
				f.unpack(kind, m.Record)
				more = yield(s.change(f), nil)
			}
			err := m.Close()
			if more && err != nil {
				yield(nil, err)
			}
			if !more || err != nil {
				return
			}
		}
	}
}

func (l *layout) change(f *finding) *sdk.RowChange {
	texts := func(side int) (cells []string, row int64) {
		if !f.Has(side) {
			return nil, 0
		}
		cells = make([]string, l.compared-l.firstValue())
		for i := range cells {
			cells[i] = string(f.Cells[side][l.firstValue()+i])
		}
		return cells, l.RowNumber(side, f.Row[side])
	}
	change := &sdk.RowChange{Key: l.Key(&f.Match), Shown: l.Shown(&f.Match)}
	change.Left, change.LeftRow = texts(job.Left)
	change.Right, change.RightRow = texts(job.Right)
	if f.Kind != Paired {
		change.Cells = f.texts(l.source)
	}
	for _, column := range f.mismatches {
		change.Mismatches = append(change.Mismatches, column-l.keys)
	}
	return change
}
