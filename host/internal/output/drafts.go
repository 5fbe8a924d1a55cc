package output

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/sdk/staging"
)

// stage finds the document a place for its draft, unless it is a stream.
func (d *document) stage(ctx context.Context, files *staging.Set) (err error) {
	if d.stream {
		return nil
	}
	folder, name := filepath.Split(d.target)
	if d.nested && !isLink(filepath.Dir(d.path)) && !isLink(d.path) {
		// Thousands of subfolders then need one lock.
		folder, name = filepath.Dir(filepath.Clean(folder)), filepath.Join(filepath.Base(folder), name)
	}
	d.draft, err = files.Add(ctx, folder, name, true)
	return cannotWrite(d.path, err)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// open returns the file to write the document to. It gives up on cancellation, since opening a
// FIFO waits for its reader.
func (d *document) open(ctx context.Context) (io.WriteCloser, error) {
	if !d.stream {
		return os.OpenFile(d.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
