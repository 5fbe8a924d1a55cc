package store

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Sizes in words. Blocks and slabs both start small and double.
const (
	firstBlock, maxBlock = 8, 1024
	slabBits             = 20
	firstSlab, maxSlab   = 2 * maxBlock, 1 << slabBits
)

// Samples keeps every value of one column that is not missing, by group and in source order.
//
// A group's words fill a chain of blocks cut from shared slabs. A block's first word locates the
// block before it. A decimal takes one word, as it came; any other value takes two: its sign and
// exponent tagged TagFloat, and then its significand.
type Samples struct {
	call  *sdk.Call
	tails Table[tail]
	slabs [][]sdk.Packed
	used  int // words of the last slab
}

// A tail is the last block of a chain.
type tail struct {
	next       uint64 // where the next word goes: a slab number above slabBits of offset
	free, size uint32
}

func (t tail) start() uint64 { return t.next - uint64(t.size-t.free) }

// link packs a full block into one word, which is 0 for no block.
func (t tail) link() sdk.Packed { return sdk.Packed(t.start()<<16 | uint64(t.size)) }

func follow(link sdk.Packed) tail {
	size := uint32(uint16(link))
	return tail{next: uint64(link)>>16 + uint64(size), size: size}
}

func (s *Samples) add(values *sdk.Values, column *sdk.Numbers) (row int, err error) {
	if err := s.tails.Grow(s.call, values.NumGroups); err != nil {
		return 0, err
	}
	for row < len(values.Groups) {
		row += s.addWhileRoom(values.Groups[row:], column.Packed[row:])
		if row == len(values.Groups) {
			break
		}
		if err := s.addOne(s.tails.At(values.Groups[row]), column.Packed[row], column.Floats); err != nil {
			return row, err
		}
		row++
	}
	return row, nil
}

// addWhileRoom is the common case, free of calls so that all it needs stays in registers.
func (s *Samples) addWhileRoom(groups []uint32, words []sdk.Packed) int {
	tails, slabs := s.tails, s.slabs
	words = words[:len(groups)]
	for row, group := range groups {
		t, word := tails.At(group), words[row]
		if t.free == 0 || word.Tag() > sdk.MaxScale {
			return row
		}
		slabs[t.next>>slabBits][t.next%maxSlab] = word
		t.next++
		t.free--
	}
	return len(groups)
}

func (s *Samples) addOne(t *tail, word sdk.Packed, floats []float80.Float) error {
	switch word.Tag() {
	case sdk.TagMissing:
		return nil
	case sdk.TagFloat:
		signExp, mant := floats[word.Payload()].Bits()
		if err := s.push(t, sdk.Pack(int64(signExp), sdk.TagFloat)); err != nil {
			return err
		}
		word = sdk.Packed(mant)
	}
	return s.push(t, word)
}

func (s *Samples) push(t *tail, word sdk.Packed) error {
	if t.free == 0 {
		if err := s.extend(t); err != nil {
			return err
		}
	}
	s.slabs[t.next>>slabBits][t.next%maxSlab] = word
	t.next++
	t.free--
	return nil
}

func (s *Samples) extend(t *tail) error {
	size := min(max(2*t.size, firstBlock), maxBlock)
	last := len(s.slabs) - 1
	if last < 0 || s.used+int(size) > len(s.slabs[last]) {
		slab, err := Allocate[sdk.Packed](s.call, min(firstSlab<<min(2*len(s.slabs), slabBits), maxSlab))
		if err != nil {
			return err
		}
		s.slabs, s.used, last = append(s.slabs, slab), 0, last+1
	}
	s.slabs[last][s.used] = t.link()
	*t = tail{next: uint64(last)<<slabBits + uint64(s.used) + 1, free: size - 1, size: size}
	s.used += int(size)
	return nil
}

// block returns the words in use of a block, and the block before it.
func (s *Samples) block(t tail) ([]sdk.Packed, tail) {
	words := s.slabs[t.start()>>slabBits][t.start()%maxSlab:][:t.size-t.free]
	return words[1:], follow(words[0])
}

// Load copies a group's values into dst, reusing its memory. It says whether they are all decimals
// of one scale.
func (s *Samples) Load(dst *sdk.Numbers, group int) (uniform bool, err error) {
	last, count := *s.tails.At(uint32(group)), 0
	for t := last; t.size > 0; {
		var words []sdk.Packed
		words, t = s.block(t)
		count += len(words)
	}
	if err := Resize(s.call, &dst.Packed, count); err != nil {
		return false, err
	}
	for t := last; t.size > 0; {
		var words []sdk.Packed
		words, t = s.block(t)
		count -= copy(dst.Packed[count-len(words):], words)
	}
	dst.Floats = dst.Floats[:0]
	some, all := tagBits(dst.Packed)
	if some&sdk.TagFloat == 0 {
		return some == all, nil
	}
	return false, s.unpackFloats(dst)
}

// tagBits returns the bits that are set in some tag, and those set in all.
func tagBits(words []sdk.Packed) (some, all uint8) {
	or, and := sdk.Packed(0), sdk.Packed(-1)
	for ; len(words) >= 4; words = words[4:] {
		or |= (words[0] | words[1]) | (words[2] | words[3])
		and &= (words[0] & words[1]) & (words[2] & words[3])
	}
	for _, word := range words {
		or, and = or|word, and&word
	}
	return or.Tag(), and.Tag()
}

// unpackFloats turns each pair of words that holds a float into an ordinary row.
func (s *Samples) unpackFloats(dst *sdk.Numbers) error {
	words := dst.Packed
	if err := Resize(s.call, &dst.Floats, len(words)/2); err != nil {
		return err
	}
	dst.Reset()
	for i := 0; i < len(words); i++ {
		if word := words[i]; word.Tag() == sdk.TagFloat {
			i++
			dst.Append(float80.FromBits(uint16(word.Payload()), uint64(words[i])))
		} else {
			dst.Packed = append(dst.Packed, word)
		}
	}
	return nil
}

// A Keeper is the adding half of an accumulator that needs every value. Embed it.
type Keeper struct {
	Columns []*Samples
	shared  bool // a sibling does the adding
}

// NewKeeper returns a keeper for so many columns, which shares a sibling's if it can.
func NewKeeper(call *sdk.Call, columns int) Keeper {
	for _, sibling := range call.Siblings {
		if other, ok := sibling.(interface{ keeper() *Keeper }); ok && len(other.keeper().Columns) == columns {
			return Keeper{Columns: other.keeper().Columns, shared: true}
		}
	}
	var k Keeper
	for range columns {
		k.Columns = append(k.Columns, &Samples{call: call})
	}
	return k
}

func (k *Keeper) keeper() *Keeper { return k }

// Add keeps the rows' values.
func (k *Keeper) Add(values *sdk.Values) (row int, err error) {
	if !k.shared {
		for i, samples := range k.Columns {
			if row, err := samples.add(values, &values.Args[i].Numbers); err != nil {
				return row, err
			}
		}
	}
	return len(values.Groups), nil
}
