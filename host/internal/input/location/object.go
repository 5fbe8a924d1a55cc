package location

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

var errCutShort = errors.New("the store sent less of the object than it holds")

// An object is one version of a file in a store. It is read either in order, by one goroutine, or
// as Bytes, with a request for each range.
type object struct {
	sdk.Object
	store  *sdk.Store
	ctx    context.Context // ends with Close
	cancel context.CancelFunc

	body    io.Reader // once reading in order has begun
	fetched atomic.Int64
}

func openObject(ctx context.Context, url string, how Options) (o *object, err error) {
	o = &object{store: how.Store}
	if how.Listed != nil {
		o.Object = *how.Listed
	} else if o.Object, err = o.store.Stat(ctx, url); err != nil {
		return nil, err
	}
	o.ctx, o.cancel = context.WithCancel(ctx)
	return o, nil
}

func (o *object) Read(p []byte) (int, error) {
	if o.fetched.Load() == o.Size {
		return 0, io.EOF
	}
	if o.body == nil {
		body, err := o.store.Read(o.ctx, o.Object, 0, o.Size)
		if err != nil {
			return 0, err
		}
		context.AfterFunc(o.ctx, func() { _ = body.Close() })
		o.body = io.LimitReader(body, o.Size)
	}
	n, err := o.body.Read(p)
	if o.fetched.Add(int64(n)) < o.Size && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		err = errCutShort
	}
	return n, err
}

func (o *object) ReadAt(p []byte, offset int64) (int, error) {
	length := min(int64(len(p)), o.Size-offset)
	if length <= 0 {
		return 0, io.EOF
	}
	body, err := o.store.Read(o.ctx, o.Object, offset, length)
	if err != nil {
		return 0, err
	}
	n, err := io.ReadFull(body, p[:length])
	_ = body.Close() // the bytes are either all here or not
	switch o.fetched.Add(int64(n)); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return n, errCutShort
	case err == nil && n < len(p):
		return n, io.EOF
	}
	return n, err
}

func (o *object) Unchanged() error {
	now, err := o.store.Stat(o.ctx, o.URL)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (now.Size != o.Size || now.Version != o.Version) {
		return ErrChanged
	}
	return err
}

func (o *object) Close() error {
	o.cancel()
	return nil
}

func (o *object) Interrupt()                           { o.cancel() }
func (o *object) StoredSize() int64                    { return o.Size }
func (o *object) Progress(int64) int64                 { return min(o.fetched.Load(), o.Size) }
func (*object) Release(int64)                          {}
func (*object) Seekable() bool                         { return false }
func (*object) Head() []byte                           { return nil }
func (*object) SHA256(context.Context) (string, error) { return "", nil }
