package sdk

// A Suspecter is a Reader that can tell when a source may not mean what it was read as.
// The host asks after the last Read.
type Suspecter interface {
	Suspicions() []Suspicion
}

// A Suspicion is evidence of a misreading. By itself it changes no status.
type Suspicion struct {
	// Kind is a stable name in lower case, such as "totals_row", by which a user can dismiss it.
	Kind string
	// Evidence says what was seen and where, as a clause without a full stop.
	Evidence string
	// Fix holds the settings that would settle it, if there are any.
	Fix []Setting
	// The host fills in Side, and Advice, which is Fix in the words that the run was set up in.
	Side, Advice string
	_            struct{}
}

// A Setting is something that a user can set, by a flag or by a key of a profile.
type Setting struct {
	// Name is the flag's, without its dashes or a side: "skip-footer". Value is empty for a switch.
	Name, Value string
	// Option marks an option of the source's format, such as "sheet".
	Option bool
	// Side is "left", "right" or empty for both. The host sets it for a Reader.
	Side string
	// Column, if set, confines a rule to that column.
	Column string
	_      struct{}
}
