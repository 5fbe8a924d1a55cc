package sdk

import "context"

// A Catalog is the tables of one database or workbook, all as they stood at one moment.
// It is safe for concurrent use.
type Catalog interface {
	// Tables names the tables, whether or not the user may read them.
	Tables() []string
	// Open starts to read a table. Several may be open at once, and each is closed before the
	// catalog is. Of the source, only Header and Expect count.
	Open(ctx context.Context, table string, src *Source) (Reader, error)
	Close() error
}
