package sdk

import "github.com/tieout/tieout/sdk/float80"

// An Operation summarises the values of each key as one number.
type Operation struct {
	Name, Help string
	// Paired makes the operation take two fields, written x:y, instead of one.
	Paired bool
	// Text makes the operation take fields as bytes, which then need not be numbers.
	Text bool
	// Holistic says that an accumulator keeps values, so that its memory grows with the rows.
	Holistic bool
	// Param describes the number in a request such as perc:90, and is nil if there is none.
	Param *Param
	// Transform, if set, replaces every number that is not missing before an accumulator sees it
	// (see Numbers.Transform). The host calls it from any goroutine and in any order, so costly
	// work placed here uses every core even when all rows share one key.
	Transform func(float80.Float) float80.Float
	// New returns an empty accumulator. The host makes one for each result, side and shard.
	New func(*Call) Accumulator
	_   struct{}
}

// A Param describes an operation's numeric parameter. The host rejects a value outside Min to
// Max, inclusive. Labels always show the value, even a default one, as %g: perc:95(price).
type Param struct {
	Default, Min, Max float80.Float
	// Whole makes the host refuse a value written with a decimal point.
	Whole bool
	_     struct{}
}

// A Call holds what one use of an operation needs to know. An accumulator may keep it.
type Call struct {
	Param      float80.Float // validated, or else the default
	IgnoreCase bool          // text that differs only in the case of A to Z is equal
	// SkipMissing asks a Text operation to omit the fields for which IsMissing holds. Numbers
	// arrive already marked.
	SkipMissing bool
	// Siblings lists the accumulators already made for the same fields, side and shard by
	// operations without a Transform; it is empty if this one has a Transform. Each is given the
	// same rows and groups as this one and lives as long, so a median and a percentile can keep
	// one set of samples. The host may leave it empty.
	Siblings []Accumulator
	// Reserve, if set, is told before an accumulator allocates a large block, and may be called
	// from any goroutine. The accumulator returns its error, which wraps ErrRefused, instead of
	// allocating. Nothing is handed back: the host watches the heap for that.
	Reserve func(bytes int64) error
	_       struct{}
}

// An Accumulator holds one result's state for all the groups of a shard. It has no way to merge,
// because binary80 addition is not associative.
type Accumulator interface {
	// Add folds rows in source order, and keeps no reference to them. Calls never overlap. With
	// an error it returns the index of the row at fault, and the accumulator is not used again.
	Add(*Values) (row int, err error)
	// Result completes a group. Once adding is over it may be called from many goroutines at
	// once, and more than once for a group.
	Result(group int) (float80.Float, error)
}

// Values holds consecutive rows for an Accumulator, column by column.
type Values struct {
	Groups    []uint32 // each row's group; groups count from 0 in the order first seen
	NumGroups int      // more than every group so far, these rows' included
	Args      []Arg    // one column, or two if the operation is Paired
	_         struct{}
}

// An Arg is one field of every row in Values.
type Arg struct {
	Numbers Numbers // unless the operation is Text
	Data    []byte  // if it is: the bytes that Text refers to
	Text    []Span  // one for each row
	_       struct{}
}

// IsMissing reports whether a field is NA, N/A or NaN, in any letter case.
func IsMissing(field []byte) bool {
	const lower = 0x20
	switch len(field) {
	case 2:
		return field[0]|lower == 'n' && field[1]|lower == 'a'
	case 3:
		return field[0]|lower == 'n' &&
			(field[1] == '/' && field[2]|lower == 'a' || field[1]|lower == 'a' && field[2]|lower == 'n')
	}
	return false
}
