package main

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/plugintest"
)

// The page's blocks run in order. One of toml is saved under the name in its first line, one of sql
// changes the new database, and a shell-session has commands, each after "$ " and before its output,
// in which a line of three dots stands for any lines.
func TestMigrationWalkthrough(t *testing.T) {
	const example = "../../testdata/example/migration/"
	source := newDatabase(t, readFile(t, example+"mysql.sql")).String()
	target, change := newPostgresDatabase(t)
	change(readFile(t, example+"postgres.sql"))
	folder := t.TempDir()
	if said, err := exec.Command("go", "build", "-o", folder, "../tieout-plugin-postgres").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	environment := append(os.Environ(), "OLD="+source, "NEW="+target, "TIEOUT_PLUGIN_PATH="+folder, "LC_ALL=C")

	blocks := regexp.MustCompile("(?ms)^```(toml|sql|shell-session)\n(.*?)^```")
	commands := regexp.MustCompile(`(?m)^\$ (.*)\n((?:(?:[^$\n].*)?\n)*)`)
	ran := 0
	for _, block := range blocks.FindAllStringSubmatch(readFile(t, "../../docs/migration-walkthrough.md"), -1) {
		switch block[1] {
		case "toml":
			plugintest.Must(t, os.WriteFile(filepath.Join(folder, strings.Fields(block[2])[1]), []byte(block[2]), 0o666))
		case "sql":
			change(block[2])
		default:
			for _, shown := range commands.FindAllStringSubmatch(block[2], -1) {
				shell := exec.Command("sh", "-c", shown[1])
				shell.Dir, shell.Env, shell.Stderr = folder, environment, t.Output()
				got, err := shell.Output()
				want := strings.ReplaceAll(regexp.QuoteMeta(shown[2]), `\.\.\.`+"\n", `(?:.*\n)*`)
				if ran++; err != nil || !regexp.MustCompile(`\A`+want+`\z`).Match(got) {
					t.Errorf("$ %s\nends with %v, and prints\n%s\nbut the page shows\n%s", shown[1], err, got, shown[2])
				}
			}
		}
	}
	if ran == 0 {
		t.Error("the page shows no command")
	}
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	plugintest.Must(t, err)
	return string(content)
}

// newPostgresDatabase returns the URL of one that lasts as long as the test, and a way to change it.
func newPostgresDatabase(t *testing.T) (string, func(statements string)) {
	admin := os.Getenv("TIEOUT_TEST_POSTGRES")
	if admin == "" {
		t.Skip("no PostgreSQL server; run with TIEOUT_TEST_POSTGRES=$(.ci/postgres start)")
	}
	run := func(location, statements string) {
		ctx := context.Background()
		conn, err := pgconn.Connect(ctx, location)
		plugintest.Must(t, err)
		plugintest.Must(t, errors.Join(conn.Exec(ctx, statements).Close(), conn.Close(ctx)))
	}
	location, err := url.Parse(admin)
	plugintest.Must(t, err)
	name := "test_" + strings.ToLower(rand.Text())
	run(admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { run(admin, "DROP DATABASE "+name) })
	location.Path = "/" + name
	return location.String(), func(statements string) { run(location.String(), statements) }
}
