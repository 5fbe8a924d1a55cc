package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	headerBytes = 5 // a message's type, and its length from there on
	streamKey   = "stream"
)

// A stream stands between the socket and pgconn, and gives it one message at a time. The rows that
// follow in the buffer can then be taken directly, at a third of the cost. pgconn still does all
// the waiting, and sees every other message.
type stream struct {
	in   *bufio.Reader
	left int // bytes of the current message that pgconn has yet to read
}

// withStream returns a configuration for one connection, whose stream streamOf finds.
func withStream(config *pgconn.Config) *pgconn.Config {
	config = config.Copy()
	var latest *stream // a failed attempt has one too
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		latest = &stream{in: bufio.NewReaderSize(r, 128<<10)}
		return pgproto3.NewFrontend(latest, w)
	}
	config.AfterConnect = func(_ context.Context, conn *pgconn.PgConn) error {
		conn.CustomData()[streamKey] = latest
		return nil
	}
	return config
}

func streamOf(conn *pgconn.PgConn) *stream { return conn.CustomData()[streamKey].(*stream) }

func (s *stream) Read(p []byte) (int, error) {
	if s.left == 0 {
		header, err := s.in.Peek(headerBytes)
		if err != nil {
			return 0, err
		}
		s.left = messageBytes(header)
	}
	n, err := s.in.Read(p[:min(len(p), s.left)])
	s.left -= n
	return n, err
}

func messageBytes(header []byte) int {
	return max(headerBytes, 1+int(int32(binary.BigEndian.Uint32(header[1:]))))
}

// takeRows returns the DataRow messages that come next and have arrived whole. They are valid until
// the next read.
func (s *stream) takeRows() []byte {
	buffered, _ := s.in.Peek(s.in.Buffered()) // neither this nor Discard reads
	rest := buffered
	for s.left == 0 && len(rest) >= headerBytes && rest[0] == 'D' && messageBytes(rest) <= len(rest) {
		rest = rest[messageBytes(rest):]
	}
	n, _ := s.in.Discard(len(buffered) - len(rest))
	return buffered[:n]
}
