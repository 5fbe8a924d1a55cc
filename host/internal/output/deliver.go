// Package output sends a finished run to its destinations, whole or not at all.
//
// Files are written to a staging folder beside their destination. They take their names only once
// every file, device and sink has succeeded, and standard output is written after that.
package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/staging"
)

// A document is the content of one file or stream, and where it goes.
type document struct {
	// path is as the user would spell it, and empty for standard output.
	path string
	kind documentKind
	// nested marks a file in a subfolder of an output folder, which is staged in that folder.
	nested bool
	// render writes the content. It may change the fields of its Output, which is a copy.
	render func(context.Context, io.Writer, *sdk.Output) error
	destination
	draft string // where a file is written before it takes its name
}

// Kinds are in the order in which their files are committed.
type documentKind int

const (
	tableDocument documentKind = iota
	reportDocument
	// A summaryDocument vouches for the files beside it.
	summaryDocument
)

// Deliver writes every output. It sets the Output's Files, and adds to its Elapsed
// the time taken to write the tables.
func (p *Plan) Deliver(ctx context.Context, out *sdk.Output) error {
	tables := tableNames(out.Tables)
	// The tables are now known for certain, and the disk may have changed since Prepare.
	documents, err := p.documents(tables, out.Collection)
	if err != nil {
		return err
	}
	if len(p.folders) > 0 {
		out.Files = p.folders[0].files(topLevel(tables, out.Collection))
	}
	if err := p.store(ctx, documents, out); err != nil {
		return err
	}
	for _, d := range documents {
		if d.stdout {
			if err := d.write(ctx, p.stdout, *out); err != nil {
				return err
			}
		}
	}
	return nil
}

func tableNames(tables []sdk.Table) (names []string) {
	for _, table := range tables {
		names = append(names, table.Name)
	}
	return names
}

// topLevel leaves out the tables that go into a collection's subfolders.
func topLevel(tables []string, collection *sdk.Collection) []string {
	return slices.DeleteFunc(slices.Clone(tables), func(name string) bool {
		return collection != nil && name != tablesName && name != checksName
	})
}

// store writes the files and feeds the sinks, leaving until last the steps that cannot be undone.
func (p *Plan) store(ctx context.Context, documents []*document, out *sdk.Output) (err error) {
	started := time.Now()
	var files staging.Set
	defer func() { err = errors.Join(err, files.Discard()) }()
	for _, d := range documents {
		if err := d.stage(ctx, &files); err != nil {
			return err
		}
	}
	if err := p.writeTables(ctx, documents, out); err != nil {
		return err
	}
	out.Elapsed += time.Since(started)
	for _, d := range documents {
		if d.kind != tableDocument && !d.stdout {
			if err := d.writeFile(ctx, out); err != nil {
				return err
			}
		}
	}
	for _, s := range p.sinks {
		if err := s.Deliver(ctx, &sdk.Delivery{Tables: out.Tables, Options: s.options}); err != nil {
			return fmt.Errorf("sink %s: %w", s.Name, err)
		}
	}
	return files.Commit(ctx)
}

func (p *Plan) writeTables(ctx context.Context, documents []*document, out *sdk.Output) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.workers)
	for _, d := range documents {
		if d.kind == tableDocument && !d.stdout {
			group.Go(func() error { return d.writeFile(ctx, out) })
		}
	}
	return group.Wait()
}

func (d *document) writeFile(ctx context.Context, out *sdk.Output) error {
	file, err := d.open(ctx)
	if err != nil {
		return cannotWrite(d.path, err)
	}
	// Closing wakes a write that waits for a FIFO's reader.
	stop := context.AfterFunc(ctx, func() { _ = file.Close() })
	err = d.write(ctx, file, *out)
	if !stop() {
		_ = file.Close() // the staging folder cannot be removed on Windows while it is open
		return context.Cause(ctx)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return cannotWrite(d.path, err)
}

func (d *document) write(ctx context.Context, to io.Writer, out sdk.Output) error {
	return d.render(ctx, cancellable{ctx, to}, &out)
}

// A cancellable writer stops a renderer that does not watch its context.
type cancellable struct {
	ctx context.Context
	to  io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.to.Write(p)
}
