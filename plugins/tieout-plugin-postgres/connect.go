package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/sqldb"
)

const closeTimeout = 2 * time.Second

// connect starts a session and a transaction in it. Unless that is committed, disconnecting rolls
// it back.
func connect(ctx context.Context, config *pgconn.Config, begin string) (*pgconn.PgConn, error) {
	conn, err := pgconn.ConnectConfig(ctx, withStream(config))
	if err != nil {
		// The library lists its attempts on lines that start with a tab, which messages escape.
		return nil, errors.New(strings.ReplaceAll(err.Error(), "\n\t", "\n"))
	}
	if err := startTransaction(ctx, conn, begin); err != nil {
		disconnect(conn)
		return nil, err
	}
	return conn, nil
}

// startTransaction runs the statements that begin one, and then lifts the limits that would end it
// while it waits for the other side. No setting outlasts it, since a pooler may share the session.
func startTransaction(ctx context.Context, conn *pgconn.PgConn, begin string) error {
	// A SQL_ASCII database holds bytes of no known encoding, and converts none.
	encoding := "UTF8"
	if conn.ParameterStatus("server_encoding") == "SQL_ASCII" {
		encoding = "SQL_ASCII"
	}
	begin += "; SET LOCAL client_encoding = " + encoding +
		"; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"
	var version int
	if _, err := fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &version); err == nil && version >= 17 {
		begin += "; SET LOCAL transaction_timeout = 0"
	}
	return explain(conn.Exec(ctx, begin).Close())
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

// explain tells a dropped connection from what the server or the user did.
func explain(err error) error {
	if _, answered := errors.AsType[*pgconn.PgError](err); err == nil || answered || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%w: %v", sqldb.ErrConnectionLost, err)
}

// queryText returns the rows of a small result, given parameters as text. A null is empty.
func queryText(ctx context.Context, conn *pgconn.PgConn, query string, parameters ...string) ([][]string, error) {
	var values [][]byte
	for _, parameter := range parameters {
		values = append(values, []byte(parameter))
	}
	result := conn.ExecParams(ctx, query, values, nil, nil, nil).Read()
	rows := make([][]string, len(result.Rows))
	for i, row := range result.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], string(cell))
		}
	}
	return rows, explain(result.Err)
}

// queryColumn is queryText for one column.
func queryColumn(ctx context.Context, conn *pgconn.PgConn, query string, parameters ...string) (column []string, err error) {
	rows, err := queryText(ctx, conn, query, parameters...)
	for _, row := range rows {
		column = append(column, row[0])
	}
	return column, err
}

// queryValue is queryText for one cell, which is empty if there is no row.
func queryValue(ctx context.Context, conn *pgconn.PgConn, query string, parameters ...string) (string, error) {
	rows, err := queryText(ctx, conn, query, parameters...)
	if len(rows) == 0 {
		return "", err
	}
	return rows[0][0], err
}

// hasCode reports whether the server answered with one of these errors.
func hasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, failure.Code)
}
