package job

// Shape is the steps that turn one side's raw rows into a table. They use that side's own names,
// and apply in the order of the fields.
type Shape struct {
	// Names stand in for a header. The first row is then data.
	Names      []string
	SkipFooter int
	FillDown   []string
	// Derive holds assignments as typed: NAME = EXPRESSION.
	Derive []string
	// Where holds expressions that must all be true of a row.
	Where []string
	// SumDuplicates names the columns to sum over the rows that share a key.
	SumDuplicates []string
	DropZero      bool
	// Folder is where a lookup's relative path starts; empty means the working folder.
	Folder string
}
