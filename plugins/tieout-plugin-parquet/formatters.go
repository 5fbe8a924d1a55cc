package main

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// A formatter appends the text of one value, given in Parquet's plain encoding.
type formatter func(dst, value []byte) []byte

// signed reads an INT32 or an INT64.
func signed(value []byte) int64 {
	if len(value) == 8 {
		return int64(binary.LittleEndian.Uint64(value))
	}
	return int64(int32(binary.LittleEndian.Uint32(value)))
}

func formatInt(dst, value []byte) []byte { return canonical.Int(dst, signed(value)) }

func unsigned32(value []byte) int64 { return int64(binary.LittleEndian.Uint32(value)) }

func bigEndian(value []byte) int64 {
	n, _ := canonical.Narrow(value)
	return n
}

func formatUint(dst, value []byte) []byte { return canonical.Uint(dst, littleEndian(value)) }

func formatFloat(dst, value []byte) []byte {
	return canonical.Float(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32)
}

func formatDouble(dst, value []byte) []byte {
	return canonical.Float(dst, math.Float64frombits(binary.LittleEndian.Uint64(value)), 64)
}

func formatFloat16(dst, value []byte) []byte {
	const signBit, infinity = 0x8000, 0x7c00
	bits := binary.LittleEndian.Uint16(value)
	x := math.NaN()
	if magnitude := bits &^ signBit; magnitude == infinity {
		x = math.Inf(1)
	} else if magnitude < infinity {
		x = shortestFloat16(magnitude)
	}
	return canonical.Float(dst, math.Copysign(x, float64(int16(bits))), 64)
}

// float16 returns the value of a positive number's bits.
func float16(bits uint16) float64 {
	if exponent := int(bits >> 10); exponent > 0 {
		return math.Ldexp(float64(1024+bits&0x3ff), exponent-25)
	}
	return math.Ldexp(float64(bits), -24)
}

// shortestFloat16 returns the decimal of fewest digits that rounds to a positive, finite float16.
func shortestFloat16(bits uint16) float64 {
	x := float16(bits)
	if x == 0 {
		return 0
	}
	low, high := (float16(bits-1)+x)/2, (x+float16(bits+1))/2
	for places := -4; ; places++ {
		up, down := math.Pow10(max(places, 0)), math.Pow10(max(-places, 0))
		nearest := math.RoundToEven(x * up / down)
		// At a power of two, there is more room above than below.
		for _, digits := range [...]float64{nearest, nearest + 1} {
			if y := digits * down / up; low < y && y < high || bits%2 == 0 && (y == low || y == high) {
				return y
			}
		}
	}
}

func decimalFormatter(scale int, wide bool) formatter {
	if wide {
		return func(dst, value []byte) []byte { return canonical.WideDecimal(dst, value, scale) }
	}
	return func(dst, value []byte) []byte { return sdk.AppendDecimal(dst, signed(value), scale) }
}

func formatDate(dst, value []byte) []byte { return canonical.Date(dst, signed(value)) }

func formatText(dst, value []byte) []byte { return append(dst, value...) }

func zone(utc bool) string {
	if utc {
		return canonical.UTC
	}
	return ""
}

func timeFormatter(tick time.Duration, utc bool) formatter {
	perSecond, suffix := int64(time.Second/tick), zone(utc)
	return func(dst, value []byte) []byte {
		n := signed(value)
		return append(canonical.Time(dst, n/perSecond, n%perSecond*int64(tick)), suffix...)
	}
}

func timestampFormatter(tick time.Duration, utc bool) formatter {
	perSecond, suffix := int64(time.Second/tick), zone(utc)
	return func(dst, value []byte) []byte {
		n := signed(value)
		switch n { // as DuckDB writes them
		case math.MaxInt64:
			return append(dst, canonical.Infinity...)
		case -math.MaxInt64:
			return append(dst, "-"+canonical.Infinity...)
		}
		return append(canonical.Timestamp(dst, n/perSecond, n%perSecond*int64(tick)), suffix...)
	}
}

// formatInt96 formats the legacy timestamp: nanoseconds of the day, then the Julian day.
func formatInt96(dst, value []byte) []byte {
	const unixEpochJulianDay = 2440588
	return canonical.Timestamp(dst, (signed(value[8:])-unixEpochJulianDay)*86400, signed(value[:8]))
}
