package sqldb

import (
	"errors"
	"io"

	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

// A Result, embedded in a reader, describes its columns and lets the host choose among them.
type Result struct {
	selection.Projection
	schema   sdk.Schema
	warnings []string
}

// NewResult selects every column.
func NewResult(names []string, schema sdk.Schema, warnings ...string) Result {
	return Result{selection.All(names, len(names)), schema, warnings}
}

// Schema implements sdk.Describer.
func (r *Result) Schema() *sdk.Schema { return &r.schema }

// Warnings implements sdk.Warner.
func (r *Result) Warnings() []string { return r.warnings }

// A Reader is all that the reader of a table or query offers.
type Reader interface {
	sdk.Reader
	sdk.Describer
	sdk.Projector
	sdk.Warner
}

// Owning returns a reader that closes its database after itself.
func Owning(reader Reader, database io.Closer) Reader { return owningReader{reader, database} }

type owningReader struct {
	Reader
	database io.Closer
}

func (r owningReader) Close() error { return errors.Join(r.Reader.Close(), r.database.Close()) }
