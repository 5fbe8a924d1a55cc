package main

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
)

// server returns the URL of the test server, or skips the test.
func server(t *testing.T) string {
	location := os.Getenv("TIEOUT_TEST_POSTGRES")
	if location == "" {
		t.Skip("no PostgreSQL server; run with TIEOUT_TEST_POSTGRES=$(.ci/postgres start)")
	}
	return location
}

func execute(location, statements string) error {
	conn, err := begin(context.Background(), location, "BEGIN; "+statements+"; COMMIT; BEGIN")
	if err == nil {
		disconnect(conn)
	}
	return err
}

// newSchema runs statements in a schema that lasts as long as the test, and returns its URL. The
// URL also asks for unusual spellings, as a role's or a database's settings might.
func newSchema(t *testing.T, statements string) *url.URL {
	location, err := url.Parse(server(t))
	plugintest.Must(t, err)
	schema, query := "test_"+strings.ToLower(rand.Text()), location.Query()
	for name, value := range map[string]string{
		"search_path": schema, "TimeZone": "Asia/Tokyo", "DateStyle": "German", "extra_float_digits": "-5", "bytea_output": "escape",
	} {
		query.Set(name, value)
	}
	location.RawQuery = query.Encode()
	plugintest.Must(t, execute(location.String(), "CREATE SCHEMA "+schema+"; "+statements))
	t.Cleanup(func() { plugintest.Must(t, execute(server(t), "DROP SCHEMA "+schema+" CASCADE")) })
	return location
}
