package main

import (
	"math/bits"
	"sync"
)

// pools keeps memory from one page to the next, and from one file to the next.
type pools struct {
	pages   pool[page]
	codecs  pool[codecs]
	scratch pool[scratch]
	// buffers is by size, four classes to each doubling, lest every page grow to be the largest.
	buffers [4 * 32]pool[[]byte]
}

type pool[T any] struct{ sync.Pool }

func (p *pool[T]) get() *T {
	if item, ok := p.Get().(*T); ok {
		return item
	}
	return new(T)
}

// sizeClass returns a class whose capacity holds size bytes.
func sizeClass(size int) (class, capacity int) {
	shift := max(bits.Len(uint(size))-3, 8)
	steps := size>>shift + 1
	return 4*(shift-8) + steps, steps << shift
}

// buffer returns memory of the given size, with padding after it.
func (p *pools) buffer(size int) *[]byte {
	class, capacity := sizeClass(size + padding)
	b := p.buffers[class].get()
	*b = resize(*b, capacity)[:size]
	return b
}

// free takes back a buffer, or nil.
func (p *pools) free(b *[]byte) {
	if b != nil {
		class, _ := sizeClass(len(*b) + padding)
		p.buffers[class].Put(b)
	}
}

// page returns an empty page, which its last user releases.
func (p *pools) page(l *leaf) *page {
	fresh := p.pages.get()
	fresh.pools, fresh.leaf = p, l
	fresh.users.Store(1)
	return fresh
}

// allocate returns memory that lasts as long as the page.
func (p *page) allocate(size int) []byte {
	p.buffers = append(p.buffers, p.pools.buffer(size))
	return *p.buffers[len(p.buffers)-1]
}

func (p *page) release() {
	if p == nil || p.users.Add(-1) > 0 {
		return
	}
	owner := p.pools
	for _, b := range p.buffers {
		owner.free(b)
	}
	clear(p.buffers)
	*p = page{buffers: p.buffers[:0]}
	owner.pages.Put(p)
}
