package main

import "sync"

// pools keeps memory from one page to the next, and from one file to the next.
type pools struct {
	pages   pool[page]
	codecs  pool[codecs]
	scratch pool[scratch]
}

type pool[T any] struct{ sync.Pool }

func (p *pool[T]) get() *T {
	if item, ok := p.Get().(*T); ok {
		return item
	}
	return new(T)
}

// page returns an empty page, which its last user releases.
func (p *pools) page(l *leaf) *page {
	fresh := p.pages.get()
	fresh.pool, fresh.leaf, fresh.dictionary, fresh.gap = &p.pages, l, nil, 0
	fresh.users.Store(1)
	return fresh
}

func (p *page) release() {
	if p != nil && p.users.Add(-1) == 0 {
		p.pool.Put(p)
	}
}
