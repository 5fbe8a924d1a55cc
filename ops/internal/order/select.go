package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// fewWords is the size at which partitioning stops paying.
const fewWords = 12

// selectPair returns the words that sorting would put at rank and after it, and reorders words.
// After the last rank, the second is at least the first.
func selectPair(words []sdk.Packed, rank int) (low, high sdk.Packed) {
	after, hasAfter := sdk.Packed(0), false // the least word set aside as too great
	for limit := depthLimit(len(words)); len(words) > fewWords && limit > 0; limit-- {
		pivot := choosePivot(words, rank)
		below := partition(words, pivot)
		if rank < below {
			words, after, hasAfter = words[:below], pivot, true
			continue
		}
		if below == 0 {
			below = partition(words, pivot+1)
			switch {
			case rank+1 < below:
				return pivot, pivot
			case rank < below && below < len(words):
				return pivot, slices.Min(words[below:])
			case rank < below:
				words, rank = words[:1], 0
				continue
			}
		}
		words, rank = words[below:], rank-below
	}
	sortWords(words, 0)
	if rank+1 == len(words) && hasAfter {
		return words[rank], after
	}
	return words[rank], words[min(rank+1, len(words)-1)]
}

// depthLimit allows so many partitions before a run of bad pivots gives way to a sure method.
func depthLimit(n int) int { return 3 * bits.Len(uint(n)) }

// choosePivot aims a little to the side of rank that lets most words be set aside at once, as in
// Floyd and Rivest's selection.
func choosePivot(words []sdk.Packed, rank int) sdk.Packed {
	n := len(words)
	if n < 512 {
		return medianOfThree(words)
	}
	size := 2 * int(math.Sqrt(float64(n)))
	for i := range size {
		// Multiples of the golden ratio spread evenly, and miss any period in the data.
		j, _ := bits.Mul64(uint64(i+1)*0x9E3779B97F4A7C15, uint64(n))
		words[i], words[j] = words[j], words[i]
	}
	target := rank * size / n
	margin := 1 + int(2*math.Sqrt(float64(target*(size-target))/float64(size)))
	if rank > n/2 {
		margin = -margin
	}
	pivot, _ := selectPair(words[:size], min(max(target+margin, 0), size-1))
	return pivot
}

func medianOfThree(words []sdk.Packed) sdk.Packed {
	quarter := len(words) / 4
	a, b, c := words[quarter], words[2*quarter], words[3*quarter]
	return max(min(a, b), min(max(a, b), c))
}

// partition moves the words below pivot to the front and counts them. It swaps every word, since a
// branch here would be mispredicted half the time.
func partition(words []sdk.Packed, pivot sdk.Packed) (below int) {
	for i, word := range words {
		words[i] = words[below]
		words[below] = word
		below += count(word < pivot)
	}
	return below
}

// count compiles to a flag, not to a branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func sortWords(words []sdk.Packed, limit int) {
	for ; len(words) > fewWords; limit-- {
		if limit == 0 {
			slices.Sort(words)
			return
		}
		pivot := medianOfThree(words)
		below := partition(words, pivot)
		if below == 0 {
			below = partition(words, pivot+1)
		} else {
			sortWords(words[:below], limit-1)
		}
		words = words[below:]
	}
	// Insertion that never stops early has no branch on the data.
	for i := 1; i < len(words); i++ {
		word := words[i]
		for j, other := range words[:i] {
			words[j], word = min(other, word), max(other, word)
		}
		words[i] = word
	}
}
