package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/tieout/tieout/sdk"
)

// A download reads a range of one version of an object. If its connection breaks, it asks for the rest.
type download struct {
	*store
	ctx    context.Context // ends with Close
	cancel context.CancelFunc
	object sdk.Object
	// The bytes from offset up to end are still to come.
	offset, end int64

	body     io.ReadCloser // nil between connections
	watchdog *watchdog
	breaks   int // since the last byte arrived
}

func (s *store) read(ctx context.Context, object sdk.Object, offset, length int64) (io.ReadCloser, error) {
	if offset < 0 || length < 0 || length > object.Size-offset {
		return nil, fmt.Errorf("an object of %d bytes has no %d bytes from %d on", object.Size, length, offset)
	}
	d := &download{store: s, object: object, offset: offset, end: offset + length}
	d.ctx, d.cancel = context.WithCancel(ctx)
	return d, nil
}

func (d *download) Read(p []byte) (int, error) {
	for d.offset < d.end && len(p) > 0 {
		if d.body == nil {
			if err := d.connect(); err != nil {
				return 0, err
			}
		}
		d.watchdog.resume()
		n, err := d.body.Read(p[:min(int64(len(p)), d.end-d.offset)])
		d.watchdog.pause()
		if d.offset += int64(n); err != nil || d.offset == d.end {
			d.disconnect()
		}
		if n > 0 {
			d.breaks = 0
			return n, nil
		}
		if d.breaks++; err != nil && !d.wait(d.ctx, d.breaks) {
			// The cause is not wrapped, since an end of file must not pass for the object's end.
			return 0, cmp.Or(d.ctx.Err(), fmt.Errorf("the download keeps breaking off at byte %d: %s", d.offset, err.Error()))
		}
	}
	if d.offset == d.end {
		return 0, io.EOF
	}
	return 0, nil
}

func (d *download) connect() error {
	bucket, key := split(d.object.URL)
	var options minio.GetObjectOptions
	options.Set("Range", fmt.Sprintf("bytes=%d-%d", d.offset, d.end-1))
	if d.object.Version != "" {
		options.Set("If-Match", `"`+d.object.Version+`"`)
	}
	err := d.ask(d.ctx, bucket, func(client *minio.Core) error {
		watched, watchdog := d.watch(d.ctx)
		body, info, header, err := client.GetObject(watched, bucket, key, options)
		if watchdog.pause(); err != nil {
			defer watchdog.stop()
			return cmp.Or(context.Cause(watched), err)
		}
		d.body, d.watchdog = body, watchdog
		if err = d.checkAnswer(info, header.Get("Content-Range")); err != nil {
			d.disconnect()
		}
		return err
	})
	switch statusOf(err) {
	case http.StatusPreconditionFailed, http.StatusRequestedRangeNotSatisfiable:
		return errChanged
	case http.StatusNotFound:
		return errors.New("the object vanished while it was being read")
	}
	return err
}

// checkAnswer does not trust a compatible server to have heeded If-Match and Range.
func (d *download) checkAnswer(info minio.ObjectInfo, contentRange string) error {
	if contentRange == "" {
		contentRange = fmt.Sprintf("bytes 0-%d/%d", info.Size-1, info.Size)
	}
	switch {
	case info.ETag != d.object.Version, !strings.HasSuffix(contentRange, fmt.Sprintf("/%d", d.object.Size)):
		return errChanged
	case !strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", d.offset)):
		return errors.New("the server does not honour requests for a range of an object")
	}
	return nil
}

func (d *download) disconnect() {
	_ = d.body.Close() // what was wanted of it has been counted
	d.watchdog.stop()
	d.body = nil
}

// Close may come during a Read. Cancelling a request also frees its connection.
func (d *download) Close() error {
	d.cancel()
	return nil
}
