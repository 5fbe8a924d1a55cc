package summary

import (
	"cmp"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/memory"
)

// numberKeys sets w.groups to the group of each row.
func (f *Fold) numberKeys(c *table.Chunk, w *scratch, s *shard, rows []uint32) error {
	w.groups = sized(w.groups, len(rows))
	switch {
	case len(rows) == 0:
		return nil
	case w.codes != nil:
		return f.numberCodes(c, w, s)
	case len(f.key) > 0:
		return f.lookUpKeys(w, s, rows, w.groups)
	case len(s.firsts) > 0:
		return nil // without a key, nothing ever writes to groups, so every row is in group 0
	}
	s.firsts = append(s.firsts, c.Number(0))
	err := s.keys.reserve(f.guard, 1, 0)
	s.keys.addText(nil)
	return err
}

// lookUpKeys finds the groups of some rows of the key batch, and notes what it must of new keys.
func (f *Fold) lookUpKeys(w *scratch, s *shard, rows, groups []uint32) (err error) {
	w.fresh, err = s.lookup(f, &w.keys, rows, groups, w.fresh[:0], f.admitsKeys(s))
	if err = cmp.Or(err, memory.Grow(f.guard, &s.firsts, len(w.fresh))); err != nil {
		return err
	}
	for _, row := range w.fresh {
		s.firsts = append(s.firsts, w.keys.chunk.Number(int(row)))
	}
	if !f.keepsSpellings() || len(w.fresh) == 0 {
		return nil
	}
	if err := s.spellings.reserve(f.guard, len(w.fresh), w.keys.longBytes()); err != nil {
		return err
	}
	for _, row := range w.fresh {
		w.spelling = appendKey(w.spelling[:0], w.keys.chunk, int(row), w.keys.slots)
		s.spellings.addText(w.spelling)
	}
	return nil
}

func (p *Plan) keepsSpellings() bool { return p.IgnoreCase && len(p.By) > 0 }
