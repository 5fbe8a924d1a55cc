package sdk

import (
	"context"
	"io"
)

// A Store holds files somewhere other than the local file system. The host finds files in it and
// hands them to any Format.
type Store struct {
	Name, Help string
	// Schemes ("s3") select the store, and are in lower case.
	Schemes []string
	// List visits, in any order, every object whose URL starts with prefix. An error from visit
	// ends the listing and is returned.
	List func(ctx context.Context, prefix string, visit func(Object) error) error
	// Stat describes one object. If there is none, the error wraps fs.ErrNotExist.
	Stat func(ctx context.Context, url string) (Object, error)
	// Read returns length bytes of an object from offset on. It fails, at once or in mid-read,
	// rather than return fewer, or any of another Version. Calls may run side by side.
	Read func(ctx context.Context, object Object, offset, length int64) (io.ReadCloser, error)
	_    struct{}
}

// An Object is one file in a Store.
type Object struct {
	URL  string
	Size int64
	// Version changes whenever the content does. Only the store interprets it.
	Version string
	_       struct{}
}
