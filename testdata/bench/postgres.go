package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	postgresVariable = "TIEOUT_TEST_POSTGRES"
	postgresTables   = 20
)

// A migration is two databases on one server, whose tables differ as a ledger's two sides do.
type migration struct {
	server *url.URL
	rows   int // in each table
}

// databases times tieout tables against a dump of both databases, which compares nothing.
func (b *bench) databases(c benchmark) (string, error) {
	server, err := postgresServer()
	if err != nil {
		return "", err
	}
	m := migration{server, c.job.rows / postgresTables}
	if err := m.load(); err != nil {
		return "", err
	}
	urls := []string{m.url(m.database(left)), m.url(m.database(right))}
	tieout := &entrant{name: "tieout", command: []string{b.tieout, "tables", urls[left], urls[right], "--memory", c.job.memory, "--json"}, check: m.checkTables}
	const both = `printf %s "$2" >dump.sql; psql -X -f dump.sql "$0" >left & psql -X -f dump.sql "$1" >right && wait $!`
	dump := &entrant{name: "psql", command: []string{"sh", "-c", both, urls[left], urls[right], m.eachTable(`\copy $ TO '/dev/null'`)}, check: m.checkDump}
	fmt.Printf("  %d tables of %d rows a side\n  $ %s\n", postgresTables, m.rows, tieout.commandLine())

	// This run also warms the server's cache.
	peak, err := peakWithChildren(tieout.command)
	if err != nil {
		return "", err
	}
	if err := takeTurns(max(b.rounds, 5), tieout, dump); err != nil {
		return "", err
	}
	compared, dumped := tieout.best().Wall.Seconds(), dump.best().Wall.Seconds()
	return fmt.Sprintf("%.2f times as long as dumping both: %.3f s against %.3f s, with %.0f MB for tieout and its plugins together",
		compared/dumped, compared, dumped, peak), nil
}

// postgresServer moves the password to the environment, out of the commands that are run and shown.
func postgresServer() (*url.URL, error) {
	if os.Getenv(postgresVariable) == "" {
		return nil, fmt.Errorf("%w: set %s to a server's URL, such as the one that .ci/postgres start prints", errSkipped, postgresVariable)
	}
	if _, err := exec.LookPath("psql"); err != nil {
		return nil, fmt.Errorf("%w: %w", errSkipped, err)
	}
	server, err := url.Parse(os.Getenv(postgresVariable))
	if err != nil || server.Scheme == "" {
		return nil, errors.New(postgresVariable + " is not a URL")
	}
	if password, given := server.User.Password(); given {
		server.User, err = url.User(server.User.Username()), os.Setenv("PGPASSWORD", password)
	}
	return server, err
}

func (m migration) database(side int) string {
	return fmt.Sprintf("tieout_bench_%d_%d_%s", revision, m.rows, sideNames[side])
}

func (m migration) url(database string) string {
	address := *m.server
	address.Path = "/" + database
	return address.String()
}

// eachTable repeats a statement with each table's name for $.
func (migration) eachTable(statement string) string {
	var names []string
	for i := range postgresTables {
		names = append(names, fmt.Sprintf("ledger_%02d", i+1))
	}
	return list(statement+"\n", names, "")
}

// load creates the databases unless they exist. The right one gets its name last, so a load that
// was interrupted starts again. Rows are frozen so that no run pays for their first visit.
func (m migration) load() error {
	found, err := psql(m.server.String(), "SELECT 1 FROM pg_database WHERE datname = "+sqlString(m.database(right)))
	if err != nil || found != "" {
		return err
	}
	script := `
		DROP DATABASE IF EXISTS @left;
		DROP DATABASE IF EXISTS @draft;
		CREATE DATABASE @left;
		\connect @left
		CREATE TEMPORARY TABLE entries AS SELECT
			n::bigint AS id, 'AC' || n * 7919::bigint % 50021 AS account, DATE '2025-01-01' + n % 365 AS posted,
			(ARRAY['USD', 'EUR', 'GBP', 'JPY', 'CHF'])[1 + n % 5] AS currency,
			(n * 104729::bigint % 10000000 * 0.01)::numeric(18, 2) AS amount, n % 7 > 0 AS cleared,
			left(md5(n::text), 8 + n % 24) AS memo, TIMESTAMP '2025-01-01' + n * INTERVAL '61 seconds' AS updated
			FROM generate_series(1, @rows + @rows / 200) AS n;
		` + m.eachTable(`CREATE UNLOGGED TABLE $ AS SELECT * FROM entries WHERE id <= @rows; ALTER TABLE $ ADD PRIMARY KEY (id);`) + `
		CREATE UNLOGGED TABLE added AS SELECT * FROM entries WHERE id > @rows;
		VACUUM (FREEZE, ANALYZE);
		\connect @left
		CREATE DATABASE @draft TEMPLATE @left;
		DROP TABLE added;
		\connect @draft
		` + m.eachTable(`DELETE FROM $ WHERE id % 200 = 0; UPDATE $ SET amount = amount + 1.37 WHERE id % 100 = 50; INSERT INTO $ TABLE added;`) + `
		DROP TABLE added;
		VACUUM (FREEZE);
		\connect @left
		ALTER DATABASE @draft RENAME TO @right;
		CHECKPOINT;`
	_, err = psql(m.server.String(), strings.NewReplacer(
		"@left", m.database(left), "@right", m.database(right), "@draft", m.database(right)+"_draft", "@rows", strconv.Itoa(m.rows),
	).Replace(script))
	return err
}

// counts is what load plants in each pair of tables.
func (m migration) counts() counts {
	changed := (m.rows + 50) / 100
	return counts{LeftRows: m.rows, RightRows: m.rows, OnlyInLeft: m.rows / 200, OnlyInRight: m.rows / 200, DifferentRows: changed, DifferentCells: changed}
}

func psql(url, script string) (string, error) {
	command := exec.Command("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url)
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(script), &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("psql: %w: %s", err, &stderr)
	}
	return string(output), nil
}

func (m migration) checkTables(folder string) error {
	var report struct {
		Tables []struct {
			Name   string
			Counts counts
		}
	}
	if err := readJSON(filepath.Join(folder, "stdout"), &report); err != nil {
		return err
	}
	if len(report.Tables) != postgresTables {
		return fmt.Errorf("the report has %d tables, want %d", len(report.Tables), postgresTables)
	}
	for _, table := range report.Tables {
		if table.Counts != m.counts() {
			return fmt.Errorf("the counts of %s are %+v, want %+v", table.Name, table.Counts, m.counts())
		}
	}
	return nil
}

func (m migration) checkDump(folder string) error {
	want := strings.Repeat(fmt.Sprintf("COPY %d\n", m.rows), postgresTables)
	for _, side := range sideNames {
		got, err := os.ReadFile(filepath.Join(folder, side))
		if err != nil {
			return err
		}
		if string(got) != want {
			return fmt.Errorf("the dump of the %s side printed %q, want %d rows for each table", side, got, m.rows)
		}
	}
	return nil
}
