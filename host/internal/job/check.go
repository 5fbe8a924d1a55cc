package job

// A Check is one of a profile's pass or fail rules. It has exactly one of Count, Column and
// Summary, and at least one limit.
type Check struct {
	Name string
	// Count is the JSON name of one of the row diff's counts.
	Count string
	// Column names the compared column whose mismatches are bounded.
	Column string
	// Summary names the summary whose change is bounded in every group, and Result is the
	// number of one of its results, from 1.
	Summary string
	Result  int

	// Absolute bounds the count or the size of the change, and Percent its share.
	Absolute, Percent Limits
	// These excuse groups whose change cannot be measured.
	AllowAdded, AllowRemoved, AllowUnavailable bool
}

// Limits are inclusive. Each is a decimal as typed, or empty.
type Limits struct{ Min, Max string }
