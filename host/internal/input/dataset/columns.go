package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A column is one of the table's.
type column struct {
	Name  string
	Field sdk.Field
	// Partition marks one whose values only a Delta log can give.
	Partition bool
}

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// A nameIndex finds the table's columns by their names, exact or folded.
type nameIndex struct{ exact, folded map[string][]int }

func (d *Dataset) indexNames() nameIndex {
	index := nameIndex{map[string][]int{}, map[string][]int{}}
	for i, c := range d.Columns {
		index.add(c.Name, i)
	}
	return index
}

func (x nameIndex) add(name string, column int) {
	x.exact[name], x.folded[foldName(name)] = append(x.exact[name], column), append(x.folded[foldName(name)], column)
}

// match returns a different column for each name, or -1. An exact name outranks one in another case.
func (x nameIndex) match(names []string) []int {
	columns, taken := slices.Repeat([]int{-1}, len(names)), map[int]bool{}
	claim := func(index map[string][]int, key func(string) string) {
		tried := map[string]int{}
		for i, name := range names {
			for name = key(name); columns[i] < 0 && tried[name] < len(index[name]); tried[name]++ {
				if column := index[name][tried[name]]; !taken[column] {
					columns[i], taken[column] = column, true
				}
			}
		}
	}
	claim(x.exact, func(name string) string { return name })
	claim(x.folded, foldName)
	return columns
}

func (f *file) partitionNames() (names []string) {
	for _, value := range f.Partition {
		names = append(names, value.Column)
	}
	return names
}

// matchColumns makes the table's columns of the files' and then the partitions', as they first
// appear. Those of a Delta table are already known.
func (d *Dataset) matchColumns() {
	if !d.named() {
		if slices.ContainsFunc(d.Files, func(f file) bool { return len(f.Partition) > 0 }) {
			d.Notes = append(d.Notes, "the NAME=VALUE folders add no columns, since the files' columns have no names")
		}
		return
	}
	index := d.indexNames()
	admit := func(names []string) []int {
		columns := index.match(names)
		for i, name := range names {
			if columns[i] < 0 && !d.Delta {
				columns[i], d.Columns = len(d.Columns), append(d.Columns, column{Name: name})
				index.add(name, columns[i])
			} else if columns[i] >= 0 && d.Columns[columns[i]].Partition {
				columns[i] = -1
			}
		}
		return columns
	}
	for i := range d.Layouts {
		d.Layouts[i].Columns = admit(d.Layouts[i].Names)
	}
	for i := range d.Files {
		admit(d.Files[i].partitionNames())
	}
	d.mergeFields(d.noteLackingColumns(index))
}

// named reports whether columns are matched by name, and not read by position.
func (d *Dataset) named() bool {
	return d.Delta || slices.ContainsFunc(d.Layouts, func(l layout) bool { return len(l.Names) > 0 })
}

// noteLackingColumns warns of the columns that some files lack, and returns which they are.
func (d *Dataset) noteLackingColumns(index nameIndex) (lacking []bool) {
	counts, first, has := make([]int, len(d.Columns)), make([]string, len(d.Columns)), make([]bool, len(d.Columns))
	for i := range d.Files {
		f := &d.Files[i]
		if clear(has); f.Empty {
			continue
		}
		for _, column := range slices.Concat(d.Layouts[f.Layout].Columns, index.match(f.partitionNames())) {
			if column >= 0 {
				has[column] = true
			}
		}
		for column := range has {
			if !has[column] {
				if counts[column]++; counts[column] == 1 {
					first[column] = f.Name
				}
			}
		}
	}
	var notes notes
	for column, count := range counts {
		if lacking = append(lacking, count > 0); count > 0 {
			notes.add(fmt.Sprintf("column %q is null in %s, since it is not there", d.Columns[column].Name, someFiles(first[column], count)))
		}
	}
	d.Notes = append(d.Notes, notes.all("more columns are not in every file")...)
	return lacking
}

// mergeFields gives each column a type that holds every file's values.
func (d *Dataset) mergeFields(lacking []bool) {
	seen := make([]bool, len(d.Columns))
	for _, l := range d.Layouts {
		for i, field := range l.Fields {
			column := l.Columns[i]
			if column < 0 {
				continue
			}
			if seen[column] {
				field = widen(d.Columns[column].Field, field)
			}
			field.NotNull = field.NotNull && !lacking[column]
			seen[column], d.Columns[column].Field = true, field
		}
	}
}

func widen(a, b sdk.Field) sdk.Field {
	notNull := a.NotNull && b.NotNull
	isNumber := func(f sdk.Field) bool { return f.Kind >= sdk.KindInteger && f.Kind <= sdk.KindFloat64 }
	switch a.NotNull, b.NotNull = notNull, notNull; {
	case a == b:
		return a
	case a.Kind == b.Kind || isNumber(a) && isNumber(b):
		return sdk.Field{Kind: max(a.Kind, b.Kind), Declared: b.Declared, NotNull: notNull}
	}
	return sdk.Field{NotNull: notNull}
}

// schema returns what all the files declare, or nil.
func (d *Dataset) schema() *sdk.Schema {
	schema := &sdk.Schema{Declares: ^sdk.Declarations(0)}
	for _, l := range d.Layouts {
		if schema.Declares &= l.Declares; !l.Described {
			return nil
		}
	}
	// A key that is unique in each file need not be in the table.
	if schema.Declares &^= sdk.DeclaresKey; len(d.Layouts) == 0 {
		schema.Declares = sdk.DeclaresNulls
	}
	for _, c := range d.Columns {
		schema.Fields = append(schema.Fields, c.Field)
	}
	return schema
}

// notes keeps the first few of many warnings.
type notes struct {
	kept []string
	more int
}

func (n *notes) add(note string) {
	const most = 20
	if len(n.kept) < most {
		n.kept = append(n.kept, note)
	} else {
		n.more++
	}
}

// all returns the notes, and the number of others followed by a phrase.
func (n *notes) all(others string) []string {
	if n.more == 0 {
		return n.kept
	}
	return append(slices.Clip(n.kept), fmt.Sprintf("%d %s", n.more, others))
}
