package dataset

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
)

// A layout is what the files that were written alike have in common.
type layout struct {
	// Names is empty for files that are read by position.
	Names []string
	// HeaderRecords is how many records stand before the first row.
	HeaderRecords int64
	Described     bool
	Fields        []sdk.Field
	Declares      sdk.Declarations
	Vectors       []sdk.VectorType
	Selectable    bool
	// Dialect is empty unless the files can be decoded from any record on.
	Dialect string
	// Columns has the table's column for each of Names, or -1 if the table leaves it out.
	Columns []int
}

// openAtOnce bounds the files that are open, and with them the memory. A store needs more to hide its delay.
func (d *Dataset) openAtOnce() int {
	if d.how.Store != nil {
		return 8
	}
	return 3
}

// readHeaders gives each file its layout. Of several errors, it returns the first file's.
func (d *Dataset) readHeaders(ctx context.Context) error {
	if d.markEmptyFiles(); d.shareHeader(ctx) {
		return nil
	}
	var mu sync.Mutex
	var distinct []*layout
	layouts, errs := make([]*layout, len(d.Files)), make([]error, len(d.Files))
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(d.openAtOnce())
	for i := 0; i < len(d.Files) && failed.Err() == nil; i++ {
		if f := &d.Files[i]; !f.Empty {
			group.Go(func() error {
				l, err := d.readHeader(ctx, f)
				mu.Lock()
				defer mu.Unlock()
				layouts[i], errs[i] = intern(&distinct, l), f.wrap(err)
				return err
			})
		}
	}
	if group.Wait() != nil {
		return errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	numbers := map[*layout]int{nil: 0}
	for i, l := range layouts {
		if _, known := numbers[l]; !known {
			numbers[l], d.Layouts = len(d.Layouts), append(d.Layouts, *l)
		}
		d.Files[i].Layout = numbers[l]
	}
	return ctx.Err()
}

// intern shares a layout with a recent file's, so that thousands of wide headers take no more room than one.
func intern(distinct *[]*layout, l *layout) *layout {
	const recent = 16
	for _, other := range slices.Backward((*distinct)[max(len(*distinct)-recent, 0):]) {
		if reflect.DeepEqual(l, other) {
			return other
		}
	}
	*distinct = append(*distinct, l)
	return l
}

// markEmptyFiles passes over text files of no bytes, which jobs write for parts that got no rows.
func (d *Dataset) markEmptyFiles() {
	if d.Format.Access != sdk.Stream || !slices.ContainsFunc(d.Files, func(f file) bool { return f.Size > 0 }) {
		return
	}
	var empty []string
	for i := range d.Files {
		if f := &d.Files[i]; f.Size == 0 {
			f.Empty, f.Counted, empty = true, true, append(empty, f.Name)
		}
	}
	if len(empty) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("there is not even a header in %s", someFiles(empty[0], len(empty))))
	}
}

func someFiles(first string, count int) string {
	switch count {
	case 1:
		return first
	case 2:
		return first + " and 1 more file"
	}
	return fmt.Sprintf("%s and %d more files", first, count-1)
}

func (d *Dataset) readHeader(ctx context.Context, f *file) (l *layout, err error) {
	opened, err := d.open(ctx, f, true)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if own, given := opened.Reader.Columns(), d.Settings.Names; own != nil && given != nil && len(own) != len(given) {
		return nil, fmt.Errorf("%d names are given for its %d columns", len(given), len(own))
	}
	l = d.layoutOf(opened.Reader)
	if text, ok := opened.Reader.(splitter); ok {
		first, _ := text.FirstRecord()
		if l.Dialect = text.Dialect(); first == 0 {
			l.HeaderRecords = 0 // the names are in the records themselves
		}
		f.Text = measureText(opened.Bytes, first)
	}
	return l, nil
}

func (d *Dataset) layoutOf(reader sdk.Reader) *layout {
	l := &layout{Names: reader.Columns()}
	if d.Settings.Header && l.Names != nil {
		l.HeaderRecords = 1
	}
	if d.Settings.Names != nil {
		l.Names = d.Settings.Names
	}
	if describer, ok := reader.(sdk.Describer); ok && describer.Schema() != nil {
		schema := describer.Schema()
		l.Described, l.Fields, l.Declares = true, schema.Fields, schema.Declares
	}
	if vectorizer, ok := reader.(sdk.Vectorizer); ok {
		l.Vectors = vectorizer.VectorTypes()
	}
	if selector, ok := reader.(sdk.Selector); ok {
		l.Selectable = selector.Version() != ""
	}
	return l
}
