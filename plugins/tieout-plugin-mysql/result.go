package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// A result is a running query.
type result struct {
	stmt  *sql.Stmt
	rows  *sql.Rows
	types []*sql.ColumnType
}

// run prepares the query, for the binary protocol: as text, the server cuts a FLOAT to six digits.
func (c *catalog) run(query string) (*result, error) {
	stmt, err := c.session.PrepareContext(c.ctx, query)
	if err != nil {
		return nil, explain(err)
	}
	rows, err := stmt.QueryContext(c.ctx)
	if err != nil {
		return nil, explain(errors.Join(err, stmt.Close()))
	}
	r := &result{stmt: stmt, rows: rows}
	if r.types, err = rows.ColumnTypes(); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

// close reads past any rows that are left, unless the catalog has been closed.
func (r *result) close() error {
	return explain(errors.Join(r.rows.Close(), r.rows.Err(), r.stmt.Close()))
}

// An encoding says what the bytes that the driver gives for a column are.
type encoding int

const (
	text encoding = iota
	binary
	bits
	decimal
	localTime
	utcTime
)

func encodingOf(column *sql.ColumnType) encoding {
	switch name := typeName(column); {
	case name == "bit":
		return bits
	case name == "decimal":
		return decimal
	case name == "time", name == "datetime":
		return localTime
	case name == "timestamp":
		return utcTime
	case kindOf(name) == sdk.KindBinary:
		return binary
	}
	return text
}

// A cellScanner appends a column's values to a batch, in their one spelling.
type cellScanner struct {
	batch    *sdk.Batch // nil for a column that is not wanted
	encoding encoding
	style    canonical.Style
}

// Scan implements sql.Scanner.
func (s *cellScanner) Scan(value any) error {
	b := s.batch
	if b == nil {
		return nil
	}
	switch value := value.(type) {
	case nil:
		sqldb.AppendNull(b, s.style)
	case []byte:
		selection.Extend(b, s.appendBytes(b.Data, value))
	case int64:
		selection.Extend(b, canonical.Int(b.Data, value))
	case float32:
		selection.Extend(b, canonical.Float(b.Data, float64(value), 32))
	case float64:
		selection.Extend(b, canonical.Float(b.Data, value, 64))
	default:
		return fmt.Errorf("the driver gave a value of type %T", value)
	}
	return nil
}

func (s *cellScanner) appendBytes(dst, value []byte) []byte {
	switch s.encoding {
	case binary:
		return s.style.Binary(dst, value)
	case bits:
		var n uint64
		for _, b := range value {
			n = n<<8 | uint64(b)
		}
		return canonical.Uint(dst, n)
	case decimal:
		for len(value) > 1 && value[0] == '0' && value[1] != '.' { // ZEROFILL
			value = value[1:]
		}
	case localTime, utcTime:
		if bytes.IndexByte(value, '.') >= 0 {
			value = bytes.TrimSuffix(bytes.TrimRight(value, "0"), []byte("."))
		}
		if s.encoding == utcTime && !bytes.HasPrefix(value, []byte("0000")) {
			return append(append(dst, value...), canonical.UTC...)
		}
	}
	return append(dst, value...)
}
