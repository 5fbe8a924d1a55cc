package sdk

// A Describer is a Reader whose source declares more than the names of its columns.
type Describer interface {
	// Schema returns nil if this source declares nothing. The caller does not change it.
	Schema() *Schema
}

// A Schema is what a source declares about its table.
type Schema struct {
	// Fields has one entry for each of the Reader's Columns, or none.
	Fields []Field
	// Key has the positions, from 0, of the primary key's columns.
	Key []int
	// Declares says what the format can state, so that a zero value is told from silence.
	Declares Declarations
	_        struct{}
}

// Declarations is a set of things that a format can state.
type Declarations uint32

// What a format can state.
const (
	// DeclaresNulls means that Batch.AppendNull marks every null, so any other empty cell is text.
	DeclaresNulls Declarations = 1 << iota
	DeclaresLength
	DeclaresScale
	DeclaresNullability
	DeclaresKey
)

// A Field is the declared type of one column. Its cells are in that type's one spelling.
type Field struct {
	Kind Kind
	// Declared is the type in the source's own words, such as "varchar(40)".
	Declared string
	// Length is the most characters that a text holds, and 0 if there is no limit.
	Length int
	// Precision and Scale are a decimal's digits in all and after the point. A Precision of 0
	// means that neither is fixed.
	Precision, Scale int
	// Padded marks text that the source fills out with spaces, as CHAR(n) is.
	Padded  bool
	NotNull bool
	_       struct{}
}

// Kind is a family of types.
type Kind int

// The kinds of Field. A host treats one that it does not know as KindUnknown.
const (
	KindUnknown Kind = iota
	KindText
	KindInteger
	KindDecimal
	KindFloat32
	KindFloat64
	KindBoolean
	KindDate
	KindTime
	KindTimestamp
	KindJSON
	KindBinary
)
