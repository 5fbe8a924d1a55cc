package job

// The defaults and limits that flags and profiles share.
const (
	DefaultSampleSeed = 12345
	DefaultTop        = 5
	DefaultPrefix     = "comparison_"
	MaxWorkers        = 4096
)
