// Package sdk holds the contracts that tieout's built-ins and plugins share: record batches,
// keys, formats, operations, renderers and sinks.
//
// Structs that end in a blank field may gain fields whose zero value keeps today's behaviour, so
// write them with field names. Interfaces never gain methods. Strings may hold any bytes.
package sdk

// An Extension is a named set of things that the host resolves by name.
// A plugin may offer formats, stores and sinks.
type Extension struct {
	Name, Version string
	Formats       []Format
	Operations    []Operation
	Renderers     []Renderer
	Sinks         []Sink
	Stores        []Store
	_             struct{}
}

// An Option declares a setting of a format, renderer or sink.
// The host rejects undeclared options and fills in defaults.
type Option struct {
	Name, Help, Default string
	Required            bool
	// Secret keeps the value out of every log, message and report.
	Secret bool
	// Path marks a file name: a profile resolves it from its own folder, and a sink's may not
	// name an input.
	Path bool
	_    struct{}
}
