package main

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	connectTimeout = 30 * time.Second
	closeTimeout   = 2 * time.Second
)

// errBadURL stands in for the library's message, which can quote part of a password.
var errBadURL = errors.New("the connection URL or a file that it names is not valid; " +
	"in a password, write a space and @ / ? # % as %20 %40 %2F %3F %23 %25")

func parseURL(url string) (*pgconn.Config, error) {
	if scheme, rest, found := strings.Cut(url, "://"); found && !strings.Contains(scheme, "=") {
		url = strings.ToLower(scheme) + "://" + rest
	}
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, errBadURL
	}
	// An unescaped @ or / moves the rest of a password into the host or the database, which
	// messages name.
	_, rest, _ := strings.Cut(url, "://")
	rest, _, _ = strings.Cut(rest, "?")
	last := strings.LastIndexByte(rest, '@')
	if strings.Contains(config.Host, "@") && !strings.ContainsAny(config.Host[:1], "/@") || last >= 0 && strings.ContainsAny(rest[:last], "@/") {
		return nil, errBadURL
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "tieout")
	return config, nil
}

// begin connects and runs the statements that start a transaction. Unless it is committed,
// disconnecting rolls it back.
func begin(ctx context.Context, url, statements string) (*pgconn.PgConn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		// The library lists its attempts on lines that start with a tab, which messages escape.
		return nil, errors.New(strings.ReplaceAll(err.Error(), "\n\t", "\n"))
	}
	// A SQL_ASCII database holds bytes of no known encoding, and converts none.
	encoding := "UTF8"
	if conn.ParameterStatus("server_encoding") == "SQL_ASCII" {
		encoding = "SQL_ASCII"
	}
	if err := conn.Exec(ctx, statements+"; SET LOCAL client_encoding = "+encoding).Close(); err != nil {
		disconnect(conn)
		return nil, err
	}
	return conn, nil
}

func disconnect(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = conn.Close(ctx) // a failed farewell changes no outcome
	// After an interrupt, the library cancels the query on the server in the background.
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
	}
}

// queryColumn returns the first column of a query with text parameters. A null is empty.
func queryColumn(ctx context.Context, conn *pgconn.PgConn, query string, parameters ...string) ([]string, error) {
	var values [][]byte
	for _, parameter := range parameters {
		values = append(values, []byte(parameter))
	}
	result := conn.ExecParams(ctx, query, values, nil, nil, nil).Read()
	var column []string
	for _, row := range result.Rows {
		column = append(column, string(row[0]))
	}
	return column, result.Err
}
