package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/stage"
)

// busyTimeout is how long to wait for another program's lock.
const busyTimeout = time.Minute

// connect opens a file by a URI, so that no character of its name has a meaning to SQLite.
func connect(ctx context.Context, path, parameters string, flags sqlite3.OpenFlag) (*sqlite3.Conn, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := "file:" + strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/") + "?" + parameters
	conn, err := sqlite3.OpenFlags(uri, flags|sqlite3.OPEN_URI)
	if err != nil {
		return nil, err
	}
	conn.SetInterrupt(ctx)
	if err := conn.BusyTimeout(busyTimeout); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// An input is a database opened so that nothing in its folder is created or changed.
type input struct {
	conn    *sqlite3.Conn
	scratch string
	// watched has the files that must not change while they are read, as they were at the start.
	watched map[string]fs.FileInfo
}

var errChanged = errors.New("the file changed while it was being read; run again once it is complete")

// open starts the transaction that every read shares. It works around the -wal and -shm files that
// even a read-only connection would create for a database in write-ahead mode.
func (in *input) open(ctx context.Context, path string) (err error) {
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
		parameters, err = "immutable=1", in.watch(path) // nobody has it open, and no lock will protect it
	case exists(path+"-wal") && !exists(path+"-shm"):
		path, err = in.copyWithLog(path)
	}
	if err != nil {
		return err
	}
	if in.conn, err = connect(ctx, path, parameters, sqlite3.OPEN_READONLY); err != nil {
		return err
	}
	in.conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	// Applications' views rely on SQLite's habit of taking "text" for a string. See checkNames.
	if _, err := in.conn.Config(sqlite3.DBCONFIG_DQS_DML, true); err != nil {
		return err
	}
	err = in.conn.Exec("PRAGMA query_only = on; PRAGMA trusted_schema = off; BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1")
	if err != nil || writeAhead {
		return err
	}
	return in.watch(path) // the lock now holds off SQLite, but not a program that overwrites the file
}

func (in *input) watch(paths ...string) (err error) {
	in.watched = map[string]fs.FileInfo{}
	for _, path := range paths {
		if in.watched[path], err = os.Stat(path); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) unchanged() error {
	for path, before := range in.watched {
		// A file that was moved or replaced is still read as it was.
		now, err := os.Stat(path)
		if err == nil && os.SameFile(before, now) && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())) {
			return errChanged
		}
	}
	return nil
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
	if info.Size()%pageSize != 0 && !exists(path+"-shm") { // a live database may be growing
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
	defer func() { in.watched = nil }()
	return copied, errors.Join(in.watch(path, path+"-wal"), copyFile(copied, path), copyFile(copied+"-wal", path+"-wal"), in.unchanged())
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
