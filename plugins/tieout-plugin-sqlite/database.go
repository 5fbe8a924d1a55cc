package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/stage"
)

// busyTimeout is how long to wait for another program's lock.
const busyTimeout = 10 * time.Second

// connect opens a file by a URI, so that no character of its name has a meaning to SQLite.
func connect(path, parameters string, flags sqlite3.OpenFlag) (*sqlite3.Conn, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := "file:" + strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/") + "?" + parameters
	conn, err := sqlite3.OpenFlags(uri, flags|sqlite3.OPEN_URI)
	if err != nil {
		return nil, err
	}
	if err := conn.BusyTimeout(busyTimeout); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// An input is a database opened so that nothing in its folder is created or changed.
type input struct {
	conn    *sqlite3.Conn
	scratch string
}

// open works around the -wal and -shm files that even a read-only connection would create for a
// database in write-ahead mode.
func (in *input) open(path string) (err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	writeAhead, err := inspect(path)
	if err != nil {
		return err
	}
	parameters := ""
	switch {
	case writeAhead && !exists(path+"-wal"):
		parameters = "immutable=1" // nobody has it open, and the host notices if the file changes
	case exists(path+"-wal") && !exists(path+"-shm"):
		if path, err = in.copyWithLog(path); err != nil {
			return err
		}
	}
	if in.conn, err = connect(path, parameters, sqlite3.OPEN_READONLY); err != nil {
		return err
	}
	in.conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	return in.conn.Exec("PRAGMA query_only = on; PRAGMA trusted_schema = off")
}

// inspect reads the header. It looks for a cut, since SQLite would pad the last page with zeros.
func inspect(path string) (writeAhead bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	const pageSizeAt, readVersionAt = 16, 19
	header, readErr := io.ReadAll(io.LimitReader(file, readVersionAt+1))
	info, err := file.Stat()
	if err = errors.Join(readErr, err, file.Close()); err != nil {
		return false, err
	}
	if len(header) <= readVersionAt || !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		return false, errors.New("not a SQLite database, or an empty or encrypted one")
	}
	pageSize := int64(binary.BigEndian.Uint16(header[pageSizeAt:]))
	if pageSize <= 1 {
		pageSize = 1 << 16
	}
	if info.Size()%pageSize != 0 {
		return false, errors.New("the database is cut short: it ends within a page")
	}
	return header[readVersionAt] == 2, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (in *input) copyWithLog(path string) (copied string, err error) {
	if in.scratch, err = os.MkdirTemp("", "tieout-sqlite-"); err != nil {
		return "", err
	}
	copied = filepath.Join(in.scratch, "copy")
	return copied, errors.Join(copyFile(copied, path), copyFile(copied+"-wal", path+"-wal"))
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	return errors.Join(stage.Create(to, func(file *os.File) error {
		_, err := io.Copy(file, source)
		return err
	}), source.Close())
}

func (in *input) close() error {
	return errors.Join(in.conn.Close(), os.RemoveAll(in.scratch))
}

// tableNames lists the user's tables, and views too if asked.
func tableNames(conn *sqlite3.Conn, views bool) (names []string, err error) {
	stmt, _, err := conn.Prepare(`SELECT name, type = 'table' FROM sqlite_schema
		WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
	if err != nil {
		return nil, err
	}
	for stmt.Step() {
		if views || stmt.ColumnBool(1) {
			names = append(names, stmt.ColumnText(0))
		}
	}
	return names, stmt.Close()
}

// hasName matches as SQLite does, where only ASCII letters have a case.
func hasName(names []string, name string) bool {
	fold := func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}
	for _, other := range names {
		if strings.Map(fold, other) == strings.Map(fold, name) {
			return true
		}
	}
	return false
}
