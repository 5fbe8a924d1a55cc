package main

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/tieout/tieout/plugins/internal/sqldb"
)

// sessionSettings fixes the zone, and lifts the limits that would cut a result short or end a
// session that waits for the other side. MariaDB reads only the first comment, and MySQL the second.
const sessionSettings = `SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, sql_big_selects = 1,
	wait_timeout = 2147483, net_write_timeout = 2147483
	/*M!100300 , max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0,
		idle_write_transaction_timeout = 0 */
	/*!50708 , max_execution_time = 0 */`

// A session is one connection.
type session struct {
	*sql.Conn
	pool *sql.DB
}

// connect starts a session and runs statements in it.
func connect(ctx context.Context, config *mysql.Config, statements ...string) (*session, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s := &session{pool: sql.OpenDB(connector)}
	greeting := ctx
	if config.Timeout > 0 { // the driver's own limit ends with the dial
		var cancel context.CancelFunc
		greeting, cancel = context.WithTimeout(ctx, config.Timeout)
		defer cancel()
	}
	if s.Conn, err = s.pool.Conn(greeting); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot connect to %s: %w", config.Addr, err), s.pool.Close())
	}
	if err := s.execute(ctx, append([]string{sessionSettings}, statements...)...); err != nil {
		s.disconnect()
		return nil, err
	}
	return s, nil
}

// disconnect rolls back whatever was not committed. A failed farewell changes no outcome.
func (s *session) disconnect() {
	_ = s.Close()
	_ = s.pool.Close()
}

func (s *session) execute(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.ExecContext(ctx, statement); err != nil {
			return explain(err)
		}
	}
	return nil
}

// queryText returns the rows of a small result. A null is empty.
func (s *session) queryText(ctx context.Context, query string, arguments ...any) (result [][]string, err error) {
	rows, err := s.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, explain(err)
	}
	defer func() { err = explain(errors.Join(err, rows.Close())) }()
	names, err := rows.Columns()
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		result = append(result, row)
	}
	return result, errors.Join(err, rows.Err())
}

// explain puts the driver's words for a dropped connection plainly.
func explain(err error) error {
	if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) {
		return sqldb.ErrConnectionLost
	}
	return err
}

// quote makes a name an identifier, whatever the sql_mode.
func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// hasCode reports whether the server answered with one of these errors.
func hasCode(err error, codes ...uint16) bool {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(codes, failure.Number)
}
