package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// patience is how long a reader whose rows are not being taken may keep others from the session.
const patience = 250 * time.Millisecond

var errClosed = errors.New("the reader was closed")

// A reader fetches on a goroutine of its own. If the host leaves it waiting while another reader
// wants the session, it spools the rest of its rows to a file, or neither might ever go on.
type reader struct {
	sqldb.Result
	catalog *catalog
	from    string  // of a table, whose query starts with the first Read
	result  *result // of a query
	spool   *spool

	started bool
	batches chan *sdk.Batch // each is the receiver's until it takes the next
	ended   error           // set before batches is closed
	closed  chan struct{}
}

func newReader(c *catalog, columns sqldb.Result) *reader {
	return &reader{Result: columns, catalog: c, batches: make(chan *sdk.Batch), closed: make(chan struct{})}
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !r.started {
		r.started = true
		r.catalog.readers.Go(func() {
			defer close(r.batches)
			r.ended = cmp.Or(r.produce(), io.EOF)
		})
	}
	select {
	case next, ok := <-r.batches:
		if !ok {
			return r.ended
		}
		b.Data, b.Cells = append(b.Data, next.Data...), append(b.Cells, next.Cells...)
		b.Rows, b.Nulls = append(b.Rows, next.Rows...), append(b.Nulls, next.Nulls...)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *reader) Close() error {
	close(r.closed)
	if !r.started && r.result != nil {
		r.catalog.readers.Go(func() { _ = r.result.close() }) // nobody wants its outcome
	}
	return nil
}

func (r *reader) produce() error {
	c := r.catalog
	c.waiting.Add(1)
	c.inUse <- struct{}{}
	c.waiting.Add(-1)
	last, err := r.fetch()
	const lockTimeout, deadlock = 1205, 1213
	c.lost = c.lost || hasCode(err, lockTimeout, deadlock)
	<-c.inUse
	if r.spool != nil {
		if err := r.spool.replay(r.send); err != nil {
			return err
		}
	}
	if last != nil && len(last.Rows) > 0 {
		err = cmp.Or(r.send(last), err)
	}
	return err
}

// fetch passes on every batch but the last, which it returns, so that the session is free sooner.
func (r *reader) fetch() (last *sdk.Batch, err error) {
	if r.result == nil {
		if r.result, err = r.queryTable(); err != nil {
			return nil, err
		}
	}
	defer func() { err = cmp.Or(err, r.result.close()) }()
	scanners, targets := make([]cellScanner, len(r.result.types)), make([]any, len(r.result.types))
	var wanted []*cellScanner
	for i, column := range r.result.types {
		scanners[i], targets[i] = cellScanner{encoding: encodingOf(column), style: r.catalog.style}, &scanners[i]
		if r.from != "" && i < len(r.Wanted) || r.from == "" && slices.Contains(r.Wanted, i) {
			wanted = append(wanted, &scanners[i])
		}
	}
	for b, other := new(sdk.Batch), new(sdk.Batch); ; b, other = other, b {
		b.Reset()
		for _, scanner := range wanted {
			scanner.batch = b
		}
		for !b.Full() {
			if !r.result.rows.Next() {
				return b, nil
			}
			if err := r.result.rows.Scan(targets...); err != nil {
				return nil, err
			}
			r.EndRow(b, 0)
		}
		if err := r.offer(b); err != nil {
			return nil, err
		}
	}
}

// queryTable asks for the wanted columns, in the order of the primary key.
func (r *reader) queryTable() (*result, error) {
	if r.catalog.lost {
		return nil, sqldb.ErrSnapshotLost
	}
	// information_schema hides the columns that the user may not read, which would go unnoticed.
	if err := r.catalog.check("SELECT *" + r.from); err != nil {
		return nil, err
	}
	list := func(columns []int) string {
		var identifiers []string
		for _, column := range columns {
			identifiers = append(identifiers, quote(r.Columns()[column]))
		}
		return strings.Join(identifiers, ", ")
	}
	return r.catalog.run("SELECT " + cmp.Or(list(r.Wanted), "1") + r.from + " ORDER BY " + cmp.Or(list(r.Schema().Key), "NULL"))
}

// offer gives a batch to the host, or to the spool.
func (r *reader) offer(b *sdk.Batch) (err error) {
	for r.spool == nil {
		select {
		case r.batches <- b:
			return nil
		case <-r.closed:
			return errClosed
		case <-time.After(patience):
			if r.catalog.waiting.Load() > 0 {
				if r.spool, err = newSpool(); err != nil {
					return err
				}
			}
		}
	}
	select {
	case <-r.closed:
		return errClosed
	default:
		return r.spool.add(b)
	}
}

func (r *reader) send(b *sdk.Batch) error {
	select {
	case r.batches <- b:
		return nil
	case <-r.closed:
		return errClosed
	}
}
