package job

// A Check is one of a profile's pass or fail rules. It has exactly one of Count, Column,
// Summary and Bridge, and at least one limit.
type Check struct {
	Name string
	// Count is the JSON name of a count of the row diff, of the match or of the run.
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
	// Bridge names a summed column, one Term of whose bridges is bounded in every group.
	// An empty Term means the difference.
	Bridge, Term string
}

// Limits are inclusive. Each is a decimal as typed, or empty.
type Limits struct{ Min, Max string }
