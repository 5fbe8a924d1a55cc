package job

// A Check is one of a profile's pass or fail rules.
type Check struct {
	Name string
}
