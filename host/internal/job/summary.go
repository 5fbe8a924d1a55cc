package job

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk/float80"
)

// A Summary asks for per-key numerical summaries of both sides.
type Summary struct {
	Name string
	// By is empty to summarise each side as a whole.
	By      []Field
	Results []Result
	// Renamed gives the right side's name for a left name. Others follow the pairing in Job.Rows.
	Renamed map[string]string
	Rank    Rank
	// IgnoreCase folds A to Z in keys and in distinct counts.
	IgnoreCase bool
	// OmitMissing leaves out values spelled NA, N/A or NaN.
	OmitMissing bool
	// NumberFormat is a printf format; empty means %.14g.
	NumberFormat string
	// Locale is the zero value for the C locale.
	Locale Locale
	// Labelled says that labels will be printed, so the left header must have every position used.
	Labelled bool
	// WarnOfKeys asks for warnings of keys with hidden bytes, and of records wider than the header.
	WarnOfKeys bool
}

// A Locale holds the rules for reading and printing numbers.
type Locale struct {
	Point               byte
	Thousands, Grouping string
}

// A Field selects a column by Name or, without one, by its Position from 1.
type Field struct {
	Name     string
	Position int64
}

// A Result is one operation on one column, or on one pair of columns.
type Result struct {
	Operation string
	// Param is the operation's parameter, even a default one, as float80.Parse reads it.
	Param  string
	Fields []Field
	// Name, if set, replaces the label.
	Name string
}

// Rank orders a report by the size of one result's change.
type Rank struct {
	Result  int // from 1; 0 leaves the report in key order
	Percent bool
	Limit   uint64 // 0 keeps every ranked key
}

// Fields returns the key's fields and then each result's.
func (s *Summary) Fields() []Field {
	fields := append([]Field(nil), s.By...)
	for _, result := range s.Results {
		fields = append(fields, result.Fields...)
	}
	return fields
}

// Names returns the column names that the summary uses on one side.
func (s *Summary) Names(side int) []string {
	var names []string
	for _, field := range s.Fields() {
		if field.Name != "" {
			names = append(names, s.NameOn(side, field.Name))
		}
	}
	return names
}

// NameOn returns what one side calls the column of a left name.
func (s *Summary) NameOn(side int, name string) string {
	if side == Right {
		return cmp.Or(s.Renamed[name], name)
	}
	return name
}

// Labels returns each result's label, such as sum(amount). Columns is the left header, which
// only positions need: it may be nil, as it is before any data is read.
func (s *Summary) Labels(columns []string) []string {
	labels := make([]string, len(s.Results))
	for i, result := range s.Results {
		var fields []string
		for _, field := range result.Fields {
			fields = append(fields, field.Label(columns))
		}
		labels[i] = cmp.Or(result.Name, result.title()+"("+strings.Join(fields, ",")+")")
	}
	return labels
}

// title spells the operation for a label, such as perc:95.
func (r *Result) title() string {
	param, err := float80.Parse([]byte(r.Param))
	if err != nil {
		return r.Operation
	}
	return string(param.Append([]byte(r.Operation+":"), 'g', -1))
}

// Label returns the field's name, or the label at its position in a header that may be nil.
func (f Field) Label(columns []string) string {
	switch {
	case f.Name != "":
		return f.Name
	case f.Position <= int64(len(columns)):
		label, _, _ := strings.Cut(columns[f.Position-1], "\x00")
		return label
	}
	return "field-" + strconv.FormatInt(f.Position, 10)
}

// IsStrict reports a format whose bytes and names are taken exactly as they are.
func (s *Source) IsStrict() bool { return s.Format == "csv" || s.Format == "text" }
