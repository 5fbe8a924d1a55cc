// Package sqldbtest holds the tests that every database's plugin must pass.
package sqldbtest

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
)

// OpenCatalog opens a database for as long as the test lasts.
func OpenCatalog(t *testing.T, format sdk.Format, location string, options map[string]string) sdk.Catalog {
	t.Helper()
	catalog, err := format.OpenCatalog(t.Context(), &sdk.Source{Location: location, Options: options})
	plugintest.Must(t, err)
	t.Cleanup(func() { plugintest.Must(t, catalog.Close()) })
	return catalog
}

// CheckSchema compares what a table declares.
func CheckSchema(t *testing.T, catalog sdk.Catalog, table string, want sdk.Schema) {
	t.Helper()
	reader, err := catalog.Open(t.Context(), table, &sdk.Source{})
	plugintest.Must(t, err)
	if got := *reader.(sdk.Describer).Schema(); !reflect.DeepEqual(got, want) {
		t.Errorf("table %s declares\n%+v, not\n%+v", table, got, want)
	}
	plugintest.Must(t, reader.Close())
}

// LargeRows is how many rows CreateLarge makes: more than a socket's buffers hold.
const LargeRows = 30_000

// CreateLarge returns statements that make a table with the columns id, from 0, and note. Where the
// id is even the note is null, and where it ends in 1 it is empty.
func CreateLarge(table string) string {
	const digit = "(SELECT 0 AS n UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)"
	return fmt.Sprintf(`CREATE TABLE %[1]s (id INTEGER PRIMARY KEY, note TEXT);
		INSERT INTO %[1]s SELECT e.n + 10 * (d.n + 10 * (c.n + 10 * (b.n + 10 * a.n))) AS id,
			CASE WHEN e.n = 1 THEN '' WHEN e.n %% 2 = 1 THEN '%[3]s' END
		FROM %[2]s a, %[2]s b, %[2]s c, %[2]s d, %[2]s e WHERE a.n < 3 ORDER BY id;`, table, digit, strings.Repeat("x", 1000))
}

// TestCatalog fills an empty database, and checks that its tables can be read by turns, or left
// midway, all as they stood when it was opened.
func TestCatalog(t *testing.T, format sdk.Format, location string, execute func(statements string) error) {
	plugintest.Must(t, execute(CreateLarge("a")+CreateLarge("b")+"CREATE VIEW v AS SELECT id FROM a"))
	catalog := OpenCatalog(t, format, location, nil)
	plugintest.Must(t, execute("DELETE FROM a WHERE id < 10; DELETE FROM b WHERE id < 10; CREATE TABLE late (id INTEGER)"))
	if got := catalog.Tables(); !reflect.DeepEqual(got, []string{"a", "b"}) {
		t.Fatalf("the tables are %q", got)
	}
	if _, err := catalog.Open(t.Context(), "missing", &sdk.Source{}); err == nil {
		t.Error("a missing table was opened")
	}
	var scans []*scan
	for _, table := range []string{"a", "b", "a"} {
		reader, err := catalog.Open(t.Context(), table, &sdk.Source{})
		plugintest.Must(t, err)
		scans = append(scans, &scan{reader: reader})
		if len(scans) == 1 {
			scans[0].next(t)
			plugintest.Must(t, reader.Close())
		}
	}
	for !scans[1].ended || !scans[2].ended {
		scans[1].next(t)
		scans[2].next(t)
	}
	for _, s := range scans[1:] {
		if s.rows != LargeRows {
			t.Errorf("got %d rows, not %d", s.rows, LargeRows)
		}
		plugintest.Must(t, s.reader.Close())
	}
}

// A scan checks the rows of CreateLarge's table.
type scan struct {
	reader sdk.Reader
	rows   int
	ended  bool
}

func (s *scan) next(t *testing.T) {
	var batch sdk.Batch
	err := s.reader.Read(t.Context(), &batch)
	if s.ended = errors.Is(err, io.EOF); !s.ended {
		plugintest.Must(t, err)
	}
	for i := range batch.Rows {
		id, note, null := batch.Record(i).Field(0), batch.Record(i).Field(1), batch.IsNull(2*i+1)
		if even := s.rows%2 == 0; string(id) != fmt.Sprint(s.rows) || null != even || (len(note) == 0) != (even || s.rows%10 == 1) {
			t.Fatalf("row %d has the id %s, and a note of %d bytes with null %v", s.rows, id, len(note), null)
		}
		s.rows++
	}
}
