package store

import (
	"math/bits"
	"unsafe"

	"github.com/tieout/tieout/sdk"
)

// Sizes in words. Blocks and slabs both start small and double.
const (
	firstBlock, maxBlock = 8, 512
	slabBits             = 20
	firstSlab, maxSlab   = 2 * maxBlock, 1 << slabBits
)

// chains keep a list of words for each group, in blocks cut from shared slabs. A block's first
// eight bytes locate the block before it.
type chains[W int32 | sdk.Packed] struct {
	tails Table[tail]
	slabs [][]W
	used  int // words of the last slab
}

// A tail is the last block of a chain.
type tail struct {
	next       uint64 // where the next word goes: a slab number above slabBits of offset
	free, size uint16
	earlier    uint32 // blocks before this one
}

func (t tail) start() uint64 { return t.next - uint64(t.size-t.free) }

// link packs a full block into eight bytes, which are 0 for no block.
func (t tail) link() uint64 { return t.start()<<16 | uint64(t.size) }

func follow(link uint64) tail {
	size := uint16(link)
	return tail{next: link>>16 + uint64(size), size: size}
}

func (*chains[W]) linkWords() uint16 { return uint16(8 / unsafe.Sizeof(W(0))) }

func (c *chains[W]) push(call *sdk.Call, t *tail, word W) error {
	if t.free == 0 {
		if err := c.extend(call, t); err != nil {
			return err
		}
	}
	c.slabs[t.next>>slabBits][t.next%maxSlab] = word
	t.next++
	t.free--
	return nil
}

func (c *chains[W]) extend(call *sdk.Call, t *tail) error {
	size := min(max(2*t.size, firstBlock), maxBlock)
	last := len(c.slabs) - 1
	if last < 0 || c.used+int(size) > len(c.slabs[last]) {
		slab, err := Allocate[W](call, min(firstSlab<<min(2*len(c.slabs), slabBits), maxSlab))
		if err != nil {
			return err
		}
		c.slabs, c.used, last = append(c.slabs, slab), 0, last+1
	}
	block := c.slabs[last][c.used:][:size]
	clear(block) // brings it into the cache in one go, where its words would each miss
	*(*uint64)(unsafe.Pointer(&block[0])) = t.link()
	if t.size > 0 {
		t.earlier++
	}
	t.next, t.free, t.size = uint64(last)<<slabBits+uint64(c.used)+uint64(c.linkWords()), size-c.linkWords(), size
	c.used += int(size)
	return nil
}

// last returns the last block of a group, whose size is 0 if there is none.
func (c *chains[W]) last(group int) tail {
	if group >= c.tails.Len() {
		return tail{}
	}
	return *c.tails.At(uint32(group))
}

// block returns the words in use of a block, and the block before it.
func (c *chains[W]) block(t tail) ([]W, tail) {
	words := c.slabs[t.start()>>slabBits][t.start()%maxSlab:][:t.size-t.free]
	return words[c.linkWords():], follow(*(*uint64)(unsafe.Pointer(&words[0])))
}

// count returns the length of the list that ends in a block. The sizes follow from their number.
func (c *chains[W]) count(t tail) int {
	if t.size == 0 {
		return 0
	}
	blocks, doublings := int(t.earlier)+1, bits.Len16(t.size/firstBlock)-1
	return int(t.size)*(blocks-doublings+1) - firstBlock - blocks*int(c.linkWords()) - int(t.free)
}
