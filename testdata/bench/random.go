package main

import "math/bits"

// rng is a SplitMix64 generator. Every row seeds its own, so a row's text depends only on its
// number, and rows can be written in any order.
type rng uint64

// The independent random streams.
const (
	streamCells = iota
	streamFate
	streamOrder
)

func newRNG(stream, index int) *rng {
	r := rng(1)
	r = rng(r.Uint64() + uint64(stream))
	r = rng(r.Uint64() + uint64(index))
	r = rng(r.Uint64())
	return &r
}

// Uint64 makes an rng a rand.Source.
func (r *rng) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// below returns a number in [0, n).
func (r *rng) below(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// fraction returns a number in (0, 1].
func (r *rng) fraction() float64 { return float64(r.Uint64()>>11+1) / (1 << 53) }

func (r *rng) pick(from []string) string { return from[r.below(len(from))] }
