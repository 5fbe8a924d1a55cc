package sqldb

import (
	"errors"
	"time"
)

// ConnectTimeout is how long a server has to answer, unless the URL says otherwise.
const ConnectTimeout = 30 * time.Second

var (
	// ErrBadURL stands in for a library's message, which can quote part of a password.
	ErrBadURL = errors.New("the connection URL or a file that it names is not valid; " +
		"in a password, write a space and @ / ? # % as %20 %40 %2F %3F %23 %25")
	// ErrConnectionLost stands in for an end of input, which must not pass for the end of a table.
	ErrConnectionLost = errors.New("the connection to the server was lost")
	// ErrSnapshotLost is the error for tables that can no longer be read as they stood at the start.
	ErrSnapshotLost = errors.New("an earlier failure ended the snapshot that the tables are read in")
)
