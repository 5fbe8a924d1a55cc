package job

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ParseSize reads a number of bytes, such as 256MB, 1.5G or 4GiB. Every unit is a power of 1024.
func ParseSize(text string) (int64, error) {
	upper := strings.ToUpper(strings.TrimSpace(text))
	unit := strings.TrimLeft(upper, "0123456789.")
	count, err := strconv.ParseFloat(strings.TrimSuffix(upper, unit), 64)
	prefix := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(unit), "IB"), "B")
	power := slices.Index([]string{"", "K", "M", "G", "T"}, prefix)
	size := math.Ldexp(count, 10*power)
	if err != nil || power < 0 || size < 1 || size >= math.MaxInt64 {
		return 0, fmt.Errorf("%q is not a size such as 256MB or 4GB", text)
	}
	return int64(size), nil
}
