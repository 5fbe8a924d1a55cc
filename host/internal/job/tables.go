package job

// Tables says which tables of two collections are compared. The job's Rows, shapes and Checks are
// common to them all; its key serves each table that declares none and has those columns.
type Tables struct {
	// Include and Ignore hold names, or patterns with *. An empty Include means every table.
	Include, Ignore []string
	Renamed         []Pair
	Own             []Table
}

// A Table has one table's own settings.
type Table struct {
	Name string
	// Rows and Shapes are complete: the common settings with the table's own over them.
	Rows     *Rows
	Shapes   [2]Shape
	NoHeader [2]bool
	// HasKey says that the key in Rows is the table's own, and so outranks a declared one.
	HasKey bool
	Checks []Check
	// ExitCode adds the check that nothing differs.
	ExitCode bool
}
