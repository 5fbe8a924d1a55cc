package render

import (
	"math"
	"slices"
	"strings"
)

// A summary's figures come with 14 significant digits, more than a reader can take in.
const (
	exactPlaces  = 4 // a figure with no more decimal places than this is shown whole
	roundDigits  = 6 // any other keeps at least so many significant digits
	amountPlaces = 2
)

// isPlain reports a decimal with a point, if any, and no exponent.
func isPlain(figure string) bool {
	digits := strings.Replace(strings.TrimPrefix(figure, "-"), ".", "", 1)
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// placesOf returns how many decimal places a figure deserves.
func placesOf(figure string) int {
	_, fraction, _ := strings.Cut(figure, ".")
	switch {
	case !isPlain(figure) || isZero(figure):
		return 0
	case len(fraction) <= exactPlaces:
		return len(fraction)
	}
	wholeDigits := int(math.Floor(math.Log10(magnitude(figure)))) + 1
	return min(len(fraction), max(amountPlaces, roundDigits-wholeDigits))
}

// rounded groups and rounds a plain decimal, but never to nothing.
func rounded(figure string, places int) string {
	shown := exact(figure).FloatString(places)
	if isZero(shown) && !isZero(figure) {
		return compact(figure)
	}
	return grouped(shown)
}

// readable rounds a result's figures, and signs its changes.
func readable(result []string, places int) []string {
	result = slices.Clone(result)
	for column, figure := range result {
		switch {
		case !isPlain(figure):
		case column == percentageColumn:
			result[column] = plus(figure) + rounded(figure, amountPlaces) + "%"
		case column == differenceColumn:
			result[column] = plus(figure) + rounded(figure, places)
		default:
			result[column] = rounded(figure, places)
		}
	}
	return result
}

// dropResidue zeroes a change that lies beyond the digits of a result, or any in a summary that
// does not differ.
func dropResidue(result []string, differs bool) {
	const relative, absolute = 1e-15, 0.001
	size := magnitude(result[differenceColumn])
	if size == 0 || differs && size >= min(relative*magnitude(result[beforeColumn]), absolute) {
		return
	}
	if result[differenceColumn] = "0"; result[percentageColumn] != "" {
		result[percentageColumn] = "0"
	}
}
