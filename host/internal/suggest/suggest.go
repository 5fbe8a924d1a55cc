// Package suggest finds what a mistyped name was meant to be.
package suggest

import "strings"

// Closest returns the candidate that word most likely misspells, or "" if none is near.
// Letter case counts for nothing, and the earlier candidate wins a tie.
func Closest(word string, among []string) string {
	typed := []rune(strings.ToLower(word))
	// One slip in three letters, and never so many that long names cost long.
	best, limit := "", min(max(1, len(typed)/3), 3)
	for _, candidate := range among {
		meant := []rune(strings.ToLower(candidate))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > limit {
			continue
		}
		if slips := distance(typed, meant); slips <= limit && slips < max(len(typed), len(meant)) {
			best, limit = candidate, slips-1
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours from a to b.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
