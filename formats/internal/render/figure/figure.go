// Package figure writes numbers for people. An amount is a plain decimal, as the SDK holds one.
package figure

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// IsZero reports whether an amount is zero or blank.
func IsZero(amount string) bool { return strings.Trim(amount, "+-0.") == "" }

// Plus returns the sign that an amount lacks to read as a change.
func Plus(amount string) string {
	if IsZero(amount) || amount[0] == '-' {
		return ""
	}
	return "+"
}

// Exact returns an amount's value. A blank is 0.
func Exact(amount string) *big.Rat {
	if value, ok := new(big.Rat).SetString(amount); ok {
		return value
	}
	return new(big.Rat)
}

// Less returns one amount less another.
func Less(amount, other string) string {
	var difference Total
	difference.Add(amount)
	difference.Add(strings.TrimPrefix("-"+other, "--"))
	return difference.String()
}

// Magnitude is close enough to choose what to show.
func Magnitude(amount string) float64 {
	value, _ := strconv.ParseFloat(amount, 64) // out of range is infinite, and a blank is 0
	return math.Abs(value)
}

// Grouped puts commas between an amount's thousands.
func Grouped(amount string) string {
	digits := strings.TrimPrefix(amount, "-")
	whole, _, _ := strings.Cut(digits, ".")
	shown := []byte(amount[:len(amount)-len(digits)])
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			shown = append(shown, ',')
		}
		shown = append(shown, whole[i])
	}
	return string(shown) + digits[len(whole):]
}

// Scientific shortens an amount of any length to its leading digits, as in 4.56000e+300.
func Scientific(amount string) string { return new(big.Float).SetRat(Exact(amount)).Text('e', 5) }

// Share never rounds a part to nothing or to the whole.
func Share(part, whole int64) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	switch {
	case part > 0 && share < 0.05:
		return "<0.1%"
	case part < whole && share >= 99.95:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", share)
}

// Size writes a count of bytes in decimal units.
func Size(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	scaled, unit := float64(bytes)/1000, 0
	for ; scaled >= 999.95; unit++ {
		scaled /= 1000
	}
	return fmt.Sprintf("%.1f %cB", scaled, "kMGTPE"[unit])
}
