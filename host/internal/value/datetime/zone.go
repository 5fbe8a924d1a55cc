package datetime

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

// LoadZone returns the zone with an IANA name, or with a fixed offset such as UTC+05:45.
func LoadZone(name string) (*time.Location, error) {
	r := reader{rest: []byte(strings.TrimPrefix(name, "UTC"))}
	if r.zone() && len(r.rest) == 0 {
		return time.FixedZone(name, r.parts[zone]), nil
	}
	// The machine's own zone would make a result depend on where it ran.
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "localtime" {
		return nil, fmt.Errorf("unknown time zone %q; write a name such as Europe/Berlin, or an offset such as UTC+02:00", name)
	}
	return location, nil
}

// FormatOffset writes a span as a zone's offset, such as +02:00.
func FormatOffset(span time.Duration) string {
	return time.Time{}.In(time.FixedZone("", int(span.Seconds()))).Format("-07:00")
}

// In gives a zone to a date or timestamp that has none. A time that occurred twice is the earlier,
// and for one that the clocks skipped it reports false.
func (t Time) In(location *time.Location) (placed Time, ok bool) {
	if t.Zoned || t.Kind == TimeOfDay {
		return t, true
	}
	offsetAt := func(instant int64) int64 {
		_, offset := time.Unix(instant, 0).In(location).Zone()
		return int64(offset)
	}
	before, after := offsetAt(t.wall-secondsPerDay), offsetAt(t.wall+secondsPerDay)
	t.offset, t.Zoned = int32(before), true
	if before == after || offsetAt(t.wall-before) == before {
		return t, true
	}
	if offsetAt(t.wall-after) == after {
		t.offset = int32(after)
		return t, true
	}
	// A day whose midnight was skipped starts when the clocks change.
	return t, t.Kind == Date
}

// MaxSpan is the longest span that ParseSpan accepts.
const MaxSpan = 100_000 * 24 * time.Hour

// ParseSpan reads a length of time such as 500ms, 1h30m or 3d.
func ParseSpan(span string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(span, "d")
	factor := time.Duration(1)
	if inDays {
		number, factor = number+"h", 24
	}
	length, err := time.ParseDuration(number)
	if err != nil || length < 0 || length > MaxSpan/factor || inDays && strings.ContainsAny(span, "hms") {
		return 0, fmt.Errorf("a span of time is one such as 500ms, 2s, 5m, 1h or 3d, not %q", span)
	}
	return length * factor, nil
}
