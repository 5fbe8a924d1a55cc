package summary

import (
	"bufio"
	"encoding/binary"
	"errors"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk/float80"
)

// spilledGroups are Groups that need not fit in memory.
type spilledGroups struct {
	stored, bounds *spill.File
	results        int

	storing, bounding *bufio.Writer
	end               uint64
}

func newSpilledGroups(space *spill.Space, results int) *spilledGroups {
	const bufferBytes = 128 << 10
	t := &spilledGroups{stored: space.NewFile(), bounds: space.NewFile(), results: results}
	t.storing, t.bounding = bufio.NewWriterSize(t.stored, bufferBytes), bufio.NewWriterSize(t.bounds, bufferBytes)
	t.add(nil) // the first group's start
	return t
}

// add takes a stored group. Any failure shows in flush, which must come before reading.
func (t *spilledGroups) add(stored []byte) {
	t.end += uint64(len(stored))
	_, _ = t.storing.Write(stored)
	_, _ = t.bounding.Write(binary.LittleEndian.AppendUint64(t.bounding.AvailableBuffer(), t.end))
}

func (t *spilledGroups) flush() error { return errors.Join(t.storing.Flush(), t.bounding.Flush()) }

func (t *spilledGroups) Len() int { return int(t.bounds.Size()/8 - 1) }

func (t *spilledGroups) Load(g *Group, i int) error {
	bounds, err := t.bounds.View(8*int64(i), 16, new([]byte))
	if err != nil {
		return err
	}
	start, end := binary.LittleEndian.Uint64(bounds), binary.LittleEndian.Uint64(bounds[8:])
	stored, err := t.stored.View(int64(start), int(end-start), new([]byte))
	if err != nil {
		return err
	}
	*g = Group{}
	g.load(stored, t.results)
	return nil
}

const floatBytes = 10

// What follows a stored group's spelling, for each side.
const (
	absent = iota
	valuesOnly
	valuesAndAccuracies
)

// append stores a group: the spelling's length and the spelling, and then each side.
func (g *Group) append(dst []byte) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(g.Spelling))), g.Spelling...)
	for side, values := range g.Values {
		dst = append(dst, byte(min(len(values), 1)+min(len(g.accuracies[side]), 1)))
		for _, x := range values {
			signExp, significand := x.Bits()
			dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(dst, signExp), significand)
		}
		for i := range g.accuracies[side] {
			dst = g.accuracies[side][i].append(dst)
		}
	}
	return dst
}

// load adds the sides of a stored group to g, and takes its spelling unless g has one.
func (g *Group) load(stored []byte, results int) {
	length, size := binary.Uvarint(stored)
	if g.Spelling == nil {
		g.Spelling = append([]byte{}, stored[size:][:length]...)
	}
	stored = stored[size+int(length):]
	for side := range g.Values {
		content := stored[0]
		if stored = stored[1:]; content == absent {
			continue
		}
		g.Values[side] = make([]float80.Float, results)
		for i := range results {
			g.Values[side][i] = float80.FromBits(binary.LittleEndian.Uint16(stored), binary.LittleEndian.Uint64(stored[2:]))
			stored = stored[floatBytes:]
		}
		if content == valuesAndAccuracies {
			g.accuracies[side] = make([]accuracy, results)
			for i := range results {
				stored = g.accuracies[side][i].load(stored)
			}
		}
	}
}
