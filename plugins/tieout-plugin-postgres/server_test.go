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
	config, err := parseURL(location)
	if err != nil {
		return err
	}
	conn, err := connect(context.Background(), config, "BEGIN; "+statements+"; COMMIT; BEGIN")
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

// newRole returns a schema's URL for a user who may use it, after statements in which ROLE is that user.
func newRole(t *testing.T, location *url.URL, statements string) string {
	role, own := "role_"+strings.ToLower(rand.Text()), *location
	plugintest.Must(t, execute(location.String(), strings.ReplaceAll(
		"CREATE USER ROLE PASSWORD 'secret'; GRANT USAGE ON SCHEMA "+location.Query().Get("search_path")+" TO ROLE; "+statements, "ROLE", role)))
	t.Cleanup(func() { plugintest.Must(t, execute(server(t), "DROP OWNED BY "+role+"; DROP USER "+role)) })
	own.User = url.UserPassword(role, "secret")
	return own.String()
}
