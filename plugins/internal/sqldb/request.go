// Package sqldb holds what the plugins for SQL databases share: their options, the text of their
// statements, and the way they describe a table.
package sqldb

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

// ErrNotSelect rejects a query that writes or has no result.
var ErrNotSelect = errors.New("option query must be one statement that only reads and returns rows")

// Options declares the options of a database format, and then its own.
func Options(own ...sdk.Option) []sdk.Option {
	return append([]sdk.Option{
		{Name: "table", Help: "table or view to read"},
		{Name: "query", Help: "SELECT statement to read instead of a table"},
		canonical.NullOption(),
		canonical.BinaryOption(),
	}, own...)
}

// A Request is what Options ask for. It has a table, a query or neither.
type Request struct {
	Table, Query string
	// Schema is empty for the connection's own.
	Schema string
	Style  canonical.Style
}

// NewRequest reads Options.
func NewRequest(options map[string]string) (Request, error) {
	style, err := canonical.NewStyle(options)
	request := Request{Table: options["table"], Query: options["query"], Schema: options["schema"], Style: style}
	if request.Table != "" && request.Query != "" {
		return request, errors.New("give option table or option query, not both")
	}
	if strings.ContainsRune(request.Table+request.Query+request.Schema, 0) {
		return request, errors.New("a name or query cannot hold a NUL byte")
	}
	return request, err
}

// NewCatalogRequest is NewRequest for a database that is opened whole.
func NewCatalogRequest(options map[string]string) (Request, error) {
	request, err := NewRequest(options)
	if request.Table != "" || request.Query != "" {
		return request, errors.New("options table and query choose one table, so they do not apply to a whole database")
	}
	return request, err
}

// NoSuchTable is the error for a table that is not among the names, or was not chosen at all.
func NoSuchTable(table string, names []string) error {
	if table == "" {
		return fmt.Errorf("choose what to read with option table or query; the tables are: %s", selection.List(names))
	}
	return fmt.Errorf("there is no table %q; the tables and views are: %s", table, selection.List(names))
}

// AppendNull adds a null to a batch, or the text that the user chose to stand for one.
func AppendNull(b *sdk.Batch, style canonical.Style) {
	if style.Null == "" {
		b.AppendNull()
	} else {
		b.AppendString(style.Null)
	}
}
