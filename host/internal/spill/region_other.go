//go:build !linux

package spill

type region struct{}

func mapRegion() (_ region, slabs []byte, err error) { return region{}, make([]byte, slabBytes), nil }

func (region) unmap() error { return nil }
