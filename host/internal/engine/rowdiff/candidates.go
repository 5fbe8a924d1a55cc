package rowdiff

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A candidatePair is the only left row and the only right row of a tag. Unless their keys merely
// share the tag, they are each other's match, so they need no sorting.
type candidatePair [2]uint32

// candidateQuota returns how many pairs of each partition the budget can hold. The rest are sorted.
func (x *index) candidateQuota() int {
	const heapPerPair = 28
	if max(x.inputs[job.Left].Rows(), x.inputs[job.Right].Rows()) > math.MaxUint32 {
		return 0
	}
	free := x.space.FreeFileMemory() + x.entries.HeldBytes()
	return int(min(x.space.Memory()/8/heapPerPair, free/x.rightRecordBytes()) / indexPartitions)
}

// rightRecordBytes returns their mean length.
func (x *index) rightRecordBytes() int64 {
	const typicalCell = 12
	right := x.inputs[job.Right]
	if x.vectors {
		return typicalCell * int64(len(x.stored[job.Right]))
	}
	return right.Length()/max(right.Rows(), 1) + 1
}

// A candidateJoin holds the right rows of the candidate pairs, which the left ones then probe in
// file order.
type candidateJoin struct {
	*index
	members [2]*rankedSet
	// partners has each left member's right one, and held the place of each right member's record,
	// both by rank.
	partners []uint32
	held     []spill.Extent
	records  *spill.File
}

func (x *index) newCandidateJoin(ctx context.Context, o *outcome) (*candidateJoin, error) {
	j, window := &candidateJoin{index: x, records: x.space.NewFile()}, o.unsettled[job.Left]
	err := spill.Each(ctx, x.space.Workers(), len(j.members), func(_, side int) error {
		j.members[side] = rankCandidates(o.candidates[:], side, window.first, window.rows)
		return nil
	})
	if err != nil {
		return j, err
	}
	lefts, count := j.members[job.Left], j.members[job.Left].count
	j.partners, j.held = make([]uint32, count), make([]spill.Extent, count)
	err = spill.Each(ctx, x.space.Workers(), indexPartitions, func(_, partition int) error {
		for _, pair := range o.candidates[partition] {
			j.partners[lefts.rank(int64(pair[job.Left]))] = pair[job.Right]
		}
		o.candidates[partition] = nil
		return nil
	})
	if err != nil {
		return j, err
	}
	// The sorter's file fills at the same time, and suffers less from being on disk.
	return j, j.records.Expect(int64(count) * x.rightRecordBytes())
}

func (j *candidateJoin) build(s *selection) error {
	offset, err := j.records.Reserve(int64(len(s.records)))
	if err == nil {
		_, err = j.records.WriteAt(s.records, offset)
	}
	held := j.held[j.members[job.Right].rank(s.rows[0]):]
	for i, length := range s.lengths {
		held[i] = spill.Extent{Offset: offset, Length: int64(length)}
		offset += int64(length)
	}
	return err
}

// A prober brings left members their partners, for one worker.
type prober struct {
	*candidateJoin
	comparer *comparer
	parsers  [2]parser
	rights   selection
	extents  []spill.Extent
	buffers  [2][]byte
}

func (j *candidateJoin) newProber(worker int) visitor {
	p := &prober{candidateJoin: j, comparer: j.worker(worker), parsers: [2]parser{j.newParser(job.Left), j.newParser(job.Right)}}
	return p.probe
}

func (p *prober) probe(lefts *selection) error {
	partners := p.partners[p.members[job.Left].rank(lefts.rows[0]):][:len(lefts.rows)]
	p.extents = slices.Grow(p.extents[:0], len(partners))[:len(partners)]
	for i, row := range partners {
		p.extents[i] = p.held[p.members[job.Right].rank(int64(row))]
	}
	// Short left rows can have very long partners, so those are taken a part at a time.
	const partBytes = 256 << 10
	for extents := p.extents; len(extents) > 0; {
		p.rights.rows, p.rights.lengths = p.rights.rows[:0], p.rights.lengths[:0]
		n := 0
		for size := int64(0); n < len(extents) && size < partBytes; n++ {
			p.rights.rows, p.rights.lengths = append(p.rights.rows, int64(partners[n])), append(p.rights.lengths, uint32(extents[n].Length))
			size += extents[n].Length
		}
		if err := p.comparer.inOrder(Paired, func() error { return p.compare(lefts.take(n), extents[:n]) }); err != nil {
			return err
		}
		extents, partners = extents[n:], partners[n:]
	}
	return nil
}

func (p *prober) compare(lefts *selection, rights []spill.Extent) (err error) {
	if p.rights.records, err = p.records.Gather(p.rights.records[:0], rights); err != nil {
		return err
	}
	if p.rawRows && !p.trustsHashes && p.comparer.skipsIdentical {
		dropIdentical(lefts, &p.rights)
	}
	sides := [2]*selection{lefts, &p.rights}
	var chunks [2]*table.Chunk
	for side, s := range sides {
		if chunks[side], err = p.parsers[side].parse(s); err != nil {
			return err
		}
	}
	for i := range lefts.rows {
		var identities [2][]byte
		var rows [2]storedRow
		for side, parser := range p.parsers {
			rows[side].number = sides[side].rows[i]
			if identities[side], rows[side].cells, err = parser.pack(&p.buffers[side], chunks[side], i); err != nil {
				return err
			}
		}
		if err := p.comparer.candidates(identities, rows); err != nil {
			return err
		}
	}
	return nil
}

// dropIdentical removes the pairs whose records differ in nothing but their line endings.
func dropIdentical(lefts, rights *selection) {
	kept, left, right := 0, lefts.records, rights.records
	lefts.records, rights.records = left[:0], right[:0]
	for i := range lefts.rows {
		l, r := left[:lefts.lengths[i]], right[:rights.lengths[i]]
		left, right = left[len(l):], right[len(r):]
		if bytes.Equal(l, r) || bytes.Equal(l[:textEnd(l, 0, len(l))], r[:textEnd(r, 0, len(r))]) {
			continue
		}
		lefts.records, rights.records = append(lefts.records, l...), append(rights.records, r...)
		lefts.rows[kept], rights.rows[kept] = lefts.rows[i], rights.rows[i]
		kept++
	}
	lefts.rows, rights.rows = lefts.rows[:kept], rights.rows[:kept]
}
