package summary

import (
	"bufio"
	"encoding/binary"
	"errors"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk/float80"
)

// tapedGroups are Groups that need not fit in memory.
type tapedGroups struct {
	stored, bounds *spill.File
	results        int

	storing, bounding *bufio.Writer
	end               uint64
}

func newTapedGroups(space *spill.Space, results int) *tapedGroups {
	const bufferBytes = 128 << 10
	t := &tapedGroups{stored: space.NewFile(), bounds: space.NewFile(), results: results}
	t.storing, t.bounding = bufio.NewWriterSize(t.stored, bufferBytes), bufio.NewWriterSize(t.bounds, bufferBytes)
	t.add(nil) // the first group's start
	return t
}

// add takes a stored group. Any failure shows in flush, which must come before reading.
func (t *tapedGroups) add(stored []byte) {
	t.end += uint64(len(stored))
	_, _ = t.storing.Write(stored)
	_, _ = t.bounding.Write(binary.LittleEndian.AppendUint64(t.bounding.AvailableBuffer(), t.end))
}

func (t *tapedGroups) flush() error { return errors.Join(t.storing.Flush(), t.bounding.Flush()) }

func (t *tapedGroups) Len() int { return int(t.bounds.Size()/8 - 1) }

func (t *tapedGroups) At(i int) (Group, error) {
	bounds, err := t.bounds.View(8*int64(i), 16, new([]byte))
	if err != nil {
		return Group{}, err
	}
	start, end := binary.LittleEndian.Uint64(bounds), binary.LittleEndian.Uint64(bounds[8:])
	stored, err := t.stored.View(int64(start), int(end-start), new([]byte))
	if err != nil {
		return Group{}, err
	}
	return loadGroup(stored, t.results), nil
}

const floatBytes = 10

// append stores a group: the spelling's length and the spelling, then for each side a byte that
// says whether its values follow.
func (g *Group) append(dst []byte) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(g.Spelling))), g.Spelling...)
	for _, values := range g.Values {
		dst = append(dst, byte(min(len(values), 1)))
		for _, x := range values {
			signExp, significand := x.Bits()
			dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(dst, signExp), significand)
		}
	}
	return dst
}

func loadGroup(stored []byte, results int) (g Group) {
	length, size := binary.Uvarint(stored)
	g.Spelling, stored = stored[size:][:length], stored[size+int(length):]
	for side := range g.Values {
		present := stored[0] == 1
		if stored = stored[1:]; !present {
			continue
		}
		g.Values[side] = make([]float80.Float, results)
		for i := range results {
			g.Values[side][i] = float80.FromBits(binary.LittleEndian.Uint16(stored), binary.LittleEndian.Uint64(stored[2:]))
			stored = stored[floatBytes:]
		}
	}
	return g
}
