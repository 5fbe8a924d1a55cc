package shape

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// Lookups loads the mappings of a job, each once, and holds them in memory.
type Lookups struct {
	// Open opens a source, whose header is sought by the expected names.
	Open func(ctx context.Context, location string, expect ...string) (*table.Input, error)
	// Memory is how many bytes remain for mappings.
	Memory int64

	mu     sync.Mutex
	loaded map[expr.Lookup]*mappingLoader
}

// load also passes on to a side any suspicion about the mapping's source.
func (ls *Lookups) load(ctx context.Context, l expr.Lookup, side *table.Input) (_ *expr.Mapping, err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.loaded == nil {
		ls.loaded = map[expr.Lookup]*mappingLoader{}
	}
	m := ls.loaded[l]
	if m == nil {
		if m, err = ls.read(ctx, l); err != nil {
			return nil, err
		}
		ls.loaded[l] = m
	}
	for _, s := range m.suspicions {
		side.Suspect(sdk.Suspicion{Kind: s.Kind, Evidence: "in " + m.Name + ", " + s.Evidence})
	}
	return m.Mapping, nil
}

func (ls *Lookups) read(ctx context.Context, l expr.Lookup) (_ *mappingLoader, err error) {
	var expect []string
	if l.Named {
		expect = []string{l.Key, l.Value}
	}
	if l.Location == "-" {
		return nil, errors.New("a lookup cannot read standard input")
	}
	in, err := ls.Open(ctx, l.Location, expect...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	key, value, err := columnsOf(l, in)
	if err != nil {
		return nil, err
	}
	m := &mappingLoader{Mapping: expr.NewMapping(l), room: &ls.Memory}
	in.Subscribe(m, key, value)
	m.Name, m.Field, m.key, m.value = in.Shown, in.Field(value), in.Slot(key), in.Slot(value)
	err = table.Scan(ctx, 1, in)[0]
	m.suspicions = in.Suspicions()
	return m, err
}

func columnsOf(l expr.Lookup, in *table.Input) (key, value int, err error) {
	if !l.Named {
		if len(in.Columns) < 2 {
			err = in.Wrap(errors.New("it needs two columns, with a header"))
		}
		return 0, 1, err
	}
	binder, err := in.Binder(false)
	if err == nil {
		key, err = binder.Find(l.Key)
	}
	if err == nil {
		value, err = binder.Find(l.Value)
	}
	return key, value, err
}

// A mappingLoader takes chunks from a single worker.
type mappingLoader struct {
	*expr.Mapping
	key, value int // slots
	room       *int64
	suspicions []sdk.Suspicion
}

func (m *mappingLoader) Consume(c *table.Chunk) error {
	for row := range c.Rows {
		if *m.room -= int64(m.Add(c.Cell(row, m.key), c.Cell(row, m.value))); *m.room < 0 {
			err := fmt.Errorf("%w: lookups may take an eighth of the memory budget", sdk.ErrRefused)
			return c.Fail(row, -1, hint.Advise(err, hint.Say("; raise it with ", sdk.Setting{Name: "memory", Value: "SIZE"})))
		}
	}
	return nil
}
