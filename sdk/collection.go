package sdk

// A Collection is the outcome of comparing every table of two databases, workbooks or folders.
type Collection struct {
	// Tables are sorted by name.
	Tables []TableDiff
	// Ignored names the tables that the job leaves out.
	Ignored []string
	_       struct{}
}

// The statuses of a TableDiff.
const (
	TableEqual       = "equal"
	TableDifferent   = "different"
	TableOnlyInLeft  = "only_in_left"
	TableOnlyInRight = "only_in_right"
	TableError       = "error"
)

// A TableDiff is what became of one table, or of one pair.
type TableDiff struct {
	// Name is the left side's, if it has the table. RightName is empty if the right side lacks it.
	Name, RightName string
	Status          string
	// Failed says that the table fails the run: by its own checks if it was compared and has any,
	// and otherwise by not being equal.
	Failed bool
	Error  string
	// Output is nil unless the pair was compared. The run's own Output repeats its
	// warnings and suspicions.
	Output *Output
	Schema []SchemaChange
	_      struct{}
}

// A SchemaChange is one way in which the two sides declare a column differently.
type SchemaChange struct {
	Column string
	// Kind is type, length, scale, nullability or key.
	Kind        string
	Left, Right string
	_           struct{}
}
