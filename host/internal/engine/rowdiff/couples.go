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

// A couple is the only left row and the only right row of a tag. Unless their keys merely share
// the tag, they are each other's match, so they need no sorting: the right rows are held in memory
// and the left ones meet them in file order.
type couple [2]uint32

// coupleQuota returns how many couples of each partition the budget can hold. The rest are sorted.
func (x *index) coupleQuota() int {
	const heapPerCouple = 28
	if max(x.inputs[job.Left].Rows(), x.inputs[job.Right].Rows()) > math.MaxUint32 {
		return 0
	}
	free := x.space.FreeFileMemory() + x.entries.HeldBytes()
	return int(min(x.space.Memory()/8/heapPerCouple, free/x.rightRecordBytes()) / indexPartitions)
}

// rightRecordBytes returns their mean length.
func (x *index) rightRecordBytes() int64 {
	right := x.inputs[job.Right]
	return right.Length()/max(right.Rows(), 1) + 1
}

// A meeting brings the rows of all couples together.
type meeting struct {
	*index
	members [2]*rankedMarks
	// partners has each left member's right one, and held the place of each right member's record,
	// both by rank.
	partners []uint32
	held     []spill.Extent
	records  *spill.File
}

// meet judges the couples, and fetches the unsettled rows on its way.
func (x *index) meet(ctx context.Context, couples *[indexPartitions][]couple, unsettled [2]*marks) error {
	m := &meeting{index: x, records: x.space.NewFile()}
	defer m.records.Discard()
	workers := x.space.Workers()
	err := spill.Each(ctx, workers, len(m.members), func(_, side int) error {
		m.members[side] = rankCouples(couples[:], side, x.inputs[side].Rows())
		return nil
	})
	if err == nil {
		// The sorter's tape fills at the same time, and suffers less from being on disk.
		err = m.records.Expect(int64(m.members[job.Right].count) * x.rightRecordBytes())
	}
	if err != nil {
		return err
	}
	m.partners, m.held = make([]uint32, m.members[job.Left].count), make([]spill.Extent, m.members[job.Right].count)
	rights := x.reread(job.Right, m.members[job.Right].marks, unsettled[job.Right])
	err = spill.Each(ctx, workers, workers+1, func(worker, task int) error {
		if task > 0 {
			return rights.each(ctx, m.hold, x.sortRows(worker, job.Right))
		}
		for partition := range couples {
			for _, c := range couples[partition] {
				m.partners[m.members[job.Left].rank(int64(c[job.Left]))] = c[job.Right]
			}
			couples[partition] = nil
		}
		return nil
	})
	if err != nil {
		return err
	}
	lefts := x.reread(job.Left, m.members[job.Left].marks, unsettled[job.Left])
	return spill.Each(ctx, workers, workers, func(worker, _ int) error {
		u := &usher{meeting: m, judge: x.judge(worker), parsers: [2]parser{x.newParser(job.Left), x.newParser(job.Right)}}
		return lefts.each(ctx, u.introduce, x.sortRows(worker, job.Left))
	})
}

func (m *meeting) hold(s *selection) error {
	offset, err := m.records.Reserve(int64(len(s.records)))
	if err == nil {
		_, err = m.records.WriteAt(s.records, offset)
	}
	held := m.held[m.members[job.Right].rank(s.rows[0]):]
	for i, length := range s.lengths {
		held[i] = spill.Extent{Offset: offset, Length: int64(length)}
		offset += int64(length)
	}
	return err
}

// An usher takes left members to their partners, for one worker.
type usher struct {
	*meeting
	judge   *judge
	parsers [2]parser
	rights  selection
	extents []spill.Extent
	stored  [2][]byte
}

func (u *usher) introduce(lefts *selection) error {
	partners := u.partners[u.members[job.Left].rank(lefts.rows[0]):][:len(lefts.rows)]
	u.extents = slices.Grow(u.extents[:0], len(partners))[:len(partners)]
	for i, row := range partners {
		u.extents[i] = u.held[u.members[job.Right].rank(int64(row))]
	}
	// Short left rows can have very long partners, so those are taken a part at a time.
	const partBytes = 256 << 10
	for extents := u.extents; len(extents) > 0; {
		u.rights.rows, u.rights.lengths = u.rights.rows[:0], u.rights.lengths[:0]
		n := 0
		for size := int64(0); n < len(extents) && size < partBytes; n++ {
			u.rights.rows, u.rights.lengths = append(u.rights.rows, int64(partners[n])), append(u.rights.lengths, uint32(extents[n].Length))
			size += extents[n].Length
		}
		if err := u.compare(lefts.take(n), extents[:n]); err != nil {
			return err
		}
		extents, partners = extents[n:], partners[n:]
	}
	return nil
}

func (u *usher) compare(lefts *selection, rights []spill.Extent) (err error) {
	if u.rights.records, err = u.records.Gather(u.rights.records[:0], rights); err != nil {
		return err
	}
	if u.rawRows && !u.trustsHashes && u.judge.trustsBytes {
		dropIdentical(lefts, &u.rights)
	}
	sides := [2]*selection{lefts, &u.rights}
	var chunks [2]*table.Chunk
	for side, s := range sides {
		if chunks[side], err = u.parsers[side].parse(s); err != nil {
			return err
		}
	}
	for i := range lefts.rows {
		var identities [2][]byte
		var rows [2]storedRow
		for side, p := range u.parsers {
			rows[side].number = sides[side].rows[i]
			if identities[side], rows[side].cells, err = p.pack(&u.stored[side], chunks[side], i); err != nil {
				return err
			}
		}
		if err := u.judge.couple(identities, rows); err != nil {
			return err
		}
	}
	return nil
}

// dropIdentical removes the couples whose records differ in nothing but their line endings.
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
