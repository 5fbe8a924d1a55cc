package main

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// A speller appends the text of one value, given in Parquet's plain encoding.
type speller func(dst, value []byte) []byte

func physicalSpeller(physical format.Type, style canonical.Style) speller {
	switch physical {
	case format.Int32, format.Int64:
		return spellInt
	case format.Int96:
		return spellInt96
	case format.Float:
		return spellFloat
	case format.Double:
		return spellDouble
	}
	return style.Binary
}

// signed reads an INT32 or an INT64.
func signed(value []byte) int64 {
	if len(value) == 8 {
		return int64(binary.LittleEndian.Uint64(value))
	}
	return int64(int32(binary.LittleEndian.Uint32(value)))
}

func spellInt(dst, value []byte) []byte { return canonical.Int(dst, signed(value)) }

func spellUint(dst, value []byte) []byte {
	return canonical.Uint(dst, uint64(signed(value))&(math.MaxUint64>>(64-8*len(value))))
}

func spellFloat(dst, value []byte) []byte {
	return canonical.Float(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32)
}

func spellDouble(dst, value []byte) []byte {
	return canonical.Float(dst, math.Float64frombits(binary.LittleEndian.Uint64(value)), 64)
}

func spellFloat16(dst, value []byte) []byte {
	bits := binary.LittleEndian.Uint16(value)
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 0x1f && fraction == 0:
		x = math.Inf(1)
	case exponent == 0x1f:
		x = math.NaN()
	}
	return canonical.Float(dst, math.Copysign(x, float64(int16(bits))), 32)
}

func decimalSpeller(scale int, wide bool) speller {
	if wide {
		return func(dst, value []byte) []byte { return canonical.WideDecimal(dst, value, scale) }
	}
	return func(dst, value []byte) []byte { return sdk.AppendDecimal(dst, signed(value), scale) }
}

// spellInfinity spells the extreme values that DuckDB writes for infinite dates and timestamps.
func spellInfinity(dst []byte, n int64) []byte {
	if n < 0 {
		dst = append(dst, '-')
	}
	return append(dst, canonical.Infinity...)
}

func spellDate(dst, value []byte) []byte {
	days := signed(value)
	if days == math.MaxInt32 || days == -math.MaxInt32 {
		return spellInfinity(dst, days)
	}
	return canonical.Date(dst, days)
}

func zone(utc bool) string {
	if utc {
		return canonical.UTC
	}
	return ""
}

func timeSpeller(tick time.Duration, utc bool) speller {
	perSecond, suffix := int64(time.Second/tick), zone(utc)
	return func(dst, value []byte) []byte {
		n := signed(value)
		return append(canonical.Time(dst, n/perSecond, n%perSecond*int64(tick)), suffix...)
	}
}

func timestampSpeller(tick time.Duration, utc bool) speller {
	perSecond, suffix := int64(time.Second/tick), zone(utc)
	return func(dst, value []byte) []byte {
		n := signed(value)
		if n == math.MaxInt64 || n == -math.MaxInt64 {
			return spellInfinity(dst, n)
		}
		return append(canonical.Timestamp(dst, n/perSecond, n%perSecond*int64(tick)), suffix...)
	}
}

// spellInt96 spells the legacy timestamp: nanoseconds of the day, then the Julian day.
func spellInt96(dst, value []byte) []byte {
	const unixEpochJulianDay = 2440588
	return canonical.Timestamp(dst, (signed(value[8:])-unixEpochJulianDay)*86400, signed(value[:8]))
}
