package job

import (
	"math"
	"strconv"
)

// Rows says how the rows of the two sides are matched and compared.
type Rows struct {
	// Key is empty to match whole rows as multisets.
	Key []Pair
	// Columns is empty to compare every other column that both sides name.
	Columns []Pair
	// Renamed pairs columns of different names without narrowing the comparison to them.
	Renamed []Pair
	Ignore  []string
	// ExactNames turns off matching names regardless of letter case and padding.
	ExactNames bool
	// DropIn words the warnings about duplicate keys as csv-stream-diff does.
	DropIn bool
	// MatchOnly matches rows for the sake of bridges and reports no row diff.
	MatchOnly bool

	Rules Rules
	// ColumnRules holds, by left name, the complete rules of the columns that have their own.
	ColumnRules map[string]Rules

	SampleSize, SampleSeed int64
	// Verify compares equal rows byte for byte instead of trusting their hashes.
	Verify bool
	Layout Layout
	// StrictNulls makes a null differ from an empty string where both sources have nulls.
	StrictNulls bool
	// PairDuplicates pairs off the rows that share a key.
	PairDuplicates bool
	// Show names columns, by their left names, to put beside each key.
	Show []string
	// ByType compares cells, keys too, by the types that the sources declare.
	ByType bool
	// PairAlike also pairs left-over columns whose names differ only in letter case and "_".
	PairAlike bool
}

// A Pair names one column on each side.
type Pair [2]string

// Layout shapes the tables of a row diff.
type Layout struct {
	// RowPerKey gives differences one row for each key instead of one for each cell.
	RowPerKey bool
	// OmitRows leaves out the left_row_json and right_row_json columns.
	OmitRows bool
	// Normalized adds the forms in which the cells were compared.
	Normalized bool
	// SourceColumns gives one-sided rows their source's own columns in place of keys and JSON.
	SourceColumns bool
	// KeepCells gives reports the source's own cells of those rows, whatever the tables hold.
	KeepCells bool
}

// A Bridge asks why the totals of some columns changed.
type Bridge struct {
	Name string
	// Sum and By name columns. An empty right name follows the pairing in Rows.
	Sum, By []Pair
	// Top is how many contributions to list, or AllContributions.
	Top int
}

// TableName names one of a bridge's tables after the bridge, or else after its place in the job if
// that is not the first.
func (b Bridge) TableName(kind string, place int) string {
	switch {
	case b.Name != "":
		return kind + "_" + b.Name
	case place > 0:
		return kind + "_" + strconv.Itoa(place+1)
	}
	return kind
}

// AllContributions is the Top of a bridge that lists every contribution.
const AllContributions = math.MaxInt32
