package figure

import (
	"math"
	"strings"

	"github.com/tieout/tieout/sdk/float80"
)

const (
	exactPlaces  = 4 // a result with no more decimal places than this is shown whole
	roundDigits  = 6 // any other keeps at least so many significant digits
	amountPlaces = 2
	// noise is the part of a result that binary arithmetic may have made up.
	noise = 1e-14
)

// isModerate reports a magnitude that reads well without an exponent.
func isModerate(size float64) bool { return 1e-5 <= size && size < 1e18 }

// Places returns how many decimal places a result deserves.
func Places(x float80.Float) int {
	size := math.Abs(x.Float64())
	if !isModerate(size) {
		return 0
	}
	rounded := max(amountPlaces, roundDigits-1-int(math.Floor(math.Log10(size))))
	for places := range max(exactPlaces, rounded) + 1 {
		if scaled := size * math.Pow10(places); math.Abs(scaled-math.Round(scaled)) <= noise*scaled {
			return places
		}
	}
	return rounded
}

// Rounded groups and rounds a result, but never to nothing.
func Rounded(x float80.Float, places int) string {
	size := math.Abs(x.Float64())
	switch {
	case x.IsZero():
		x = x.Abs()
	case !isModerate(size):
		return string(x.Append(nil, 'g', roundDigits))
	case size <= math.Pow10(-places)/2:
		return strings.TrimRight(string(x.Append(nil, 'f', Places(x))), "0")
	}
	return Grouped(string(x.Append(nil, 'f', places)))
}

// Change is Rounded, with a sign.
func Change(x float80.Float, places int) string {
	if x.IsZero() || x.Signbit() || x.IsNaN() {
		return Rounded(x, places)
	}
	return "+" + Rounded(x, places)
}

// TinyPercentage stands for a change too small for a percentage's two places.
const TinyPercentage = "<0.01%"

// IsTiny reports whether a percentage is shown as TinyPercentage.
func IsTiny(percentage float80.Float) bool {
	return !percentage.IsZero() && math.Abs(percentage.Float64()) < 0.01*(1-noise)
}

// Percentage writes a change in percent.
func Percentage(x float80.Float) string {
	if IsTiny(x) {
		return TinyPercentage
	}
	return Change(x, amountPlaces) + "%"
}
