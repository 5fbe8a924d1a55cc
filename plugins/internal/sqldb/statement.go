package sqldb

import (
	"fmt"
	"strings"
)

// Quote makes a name an identifier of standard SQL.
func Quote(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Definitions returns the bracketed list of columns for CREATE TABLE.
func Definitions(names []string, sqlType func(column int) string) string {
	definitions := make([]string, len(names))
	for i, name := range names {
		definitions[i] = Quote(name) + " " + sqlType(i)
	}
	return "(" + strings.Join(definitions, ", ") + ")"
}

// TableExists is the error for a table that a sink may not replace.
func TableExists(name string) error {
	return fmt.Errorf("table %q already exists; set option replace=true to replace it, or choose a prefix", name)
}
