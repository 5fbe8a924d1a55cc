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
	location := os.Getenv("TIEOUT_TEST_MYSQL")
	if location == "" {
		t.Skip("no MySQL server; run with TIEOUT_TEST_MYSQL=$(.ci/mysql start)")
	}
	return location
}

func execute(location, statements string) error {
	config, err := parseURL(location)
	if err != nil {
		return err
	}
	config.MultiStatements = true
	s, err := connect(context.Background(), config, "SET sql_mode = ''; "+statements)
	if err == nil {
		s.disconnect()
	}
	return err
}

// newDatabase runs statements in a database that lasts as long as the test, and returns its URL.
func newDatabase(t *testing.T, statements string) *url.URL {
	location, err := url.Parse(server(t))
	plugintest.Must(t, err)
	name := "test_" + strings.ToLower(rand.Text())
	location.Path = "/" + name
	plugintest.Must(t, execute(server(t), "CREATE DATABASE "+name+"; USE "+name+"; "+statements))
	t.Cleanup(func() { plugintest.Must(t, execute(server(t), "DROP DATABASE "+name)) })
	return location
}

// newUser returns a database's URL for another user, after statements in which NAME is that user.
func newUser(t *testing.T, location *url.URL, statements string) string {
	name, own := "user_"+strings.ToLower(rand.Text()), *location
	plugintest.Must(t, execute(location.String(), strings.ReplaceAll("CREATE USER NAME IDENTIFIED BY 'secret'; "+statements, "NAME", name)))
	t.Cleanup(func() { plugintest.Must(t, execute(server(t), "DROP USER "+name)) })
	own.User = url.UserPassword(name, "secret")
	return own.String()
}
