package sqldbtest

import (
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// CountRows reads a table to its end, or to its first error.
func CountRows(t *testing.T, catalog sdk.Catalog, table string) (rows int, err error) {
	reader, err := catalog.Open(t.Context(), table, &sdk.Source{})
	if err != nil {
		return 0, err
	}
	for err == nil {
		var batch sdk.Batch
		err = reader.Read(t.Context(), &batch)
		rows += batch.Len()
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, errors.Join(err, reader.Close())
}

// CheckUnreadable wants reading a table to fail with these words.
func CheckUnreadable(t *testing.T, catalog sdk.Catalog, table, want string) {
	t.Helper()
	if rows, err := CountRows(t, catalog, table); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("table %s gave %d rows and %v, not %q", table, rows, err, want)
	}
}

// TestDroppedConnection reads CreateLarge's table through a proxy that hangs up partway.
func TestDroppedConnection(t *testing.T, format sdk.Format, location url.URL, table string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	plugintest.Must(t, err)
	t.Cleanup(func() { plugintest.Must(t, listener.Close()) })
	go forward(listener, location.Host, 1<<20)
	location.Host = listener.Addr().String()
	rows, err := CountRows(t, OpenCatalog(t, format, location.String(), nil), table)
	if rows == 0 || !errors.Is(err, sqldb.ErrConnectionLost) {
		t.Errorf("got %d rows and %v", rows, err)
	}
}

// forward passes on only the first bytes that the server sends on each connection.
func forward(listener net.Listener, address string, limit int64) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			if server, err := net.Dial("tcp", address); err == nil {
				go func() {
					_, _ = io.Copy(server, client)
					_ = server.Close()
				}()
				_, _ = io.CopyN(client, server, limit)
			}
			_ = client.Close()
		}()
	}
}
