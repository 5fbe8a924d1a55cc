//go:build !linux

package spill

type region struct{}

const slabsOffHeap = 0

func mapRegion() (_ region, slabs []byte, err error) { return region{}, make([]byte, slabBytes), nil }

func (region) unmap() error { return nil }

type pager struct{}

func (pager) prepare([]byte) {}
