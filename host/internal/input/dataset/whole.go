package dataset

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

var errVanished = errors.New("the file vanished while the table was being read")

// A whole stands for all the files where a table's location.Bytes would. Only a joined can be read as bytes.
type whole struct {
	*Dataset
	ctx      context.Context // ends with Close
	cancel   context.CancelFunc
	progress atomic.Int64
	digest   *location.Digest
}

func (d *Dataset) newWhole(ctx context.Context, digest bool) *whole {
	w := &whole{Dataset: d}
	if w.ctx, w.cancel = context.WithCancel(ctx); digest {
		w.digest = location.StartDigest(w.digestFiles)
	}
	return w
}

// digestFiles returns the SHA-256 of the lines that sha256sum prints for the files, in the root.
func (w *whole) digestFiles() (string, error) {
	hash := sha256.New()
	for i := range w.Files {
		f := &w.Files[i]
		sum, err := location.SHA256(w.ctx, w.Base+f.Name, w.optionsFor(f))
		if err != nil {
			return "", f.wrap(err)
		}
		_, _ = fmt.Fprintf(hash, "%s  %s\n", sum, f.Name) // a hash never fails
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (w *whole) SHA256(ctx context.Context) (string, error) { return w.digest.Wait(ctx) }

func (w *whole) StoredSize() (size int64) {
	for i := range w.Files {
		size += w.Files[i].Size
	}
	return size
}

// Unchanged takes no notice of new files, which were never part of this reading.
func (w *whole) Unchanged() error {
	stat, err := w.currentVersions()
	if err != nil {
		return err
	}
	for i := range w.Files {
		f := &w.Files[i]
		switch now, err := stat(w.Base + f.Name); {
		case errors.Is(err, fs.ErrNotExist):
			return f.wrap(errVanished)
		case err != nil:
			return f.wrap(location.WithoutPath(err))
		case now.Size != f.Size || now.Version != f.Version:
			return f.wrap(location.ErrChanged)
		}
	}
	return nil
}

// currentVersions returns a function that describes a file as it now is. In a store, one listing
// takes far fewer requests than asking about each object.
func (w *whole) currentVersions() (func(url string) (sdk.Object, error), error) {
	if w.how.Store == nil {
		return func(path string) (sdk.Object, error) {
			info, err := os.Stat(path)
			if err != nil {
				return sdk.Object{}, err
			}
			return location.Describe(path, info), nil
		}, nil
	}
	objects := map[string]sdk.Object{}
	err := w.how.Store.List(w.Dataset.ctx, w.Base+w.commonPrefix(), func(object sdk.Object) error {
		objects[object.URL] = object
		return nil
	})
	return func(url string) (sdk.Object, error) {
		if object, found := objects[url]; found {
			return object, nil
		}
		return sdk.Object{}, fs.ErrNotExist
	}, err
}

// commonPrefix returns the start that all the files' names share, in whole characters.
func (d *Dataset) commonPrefix() string {
	if len(d.Files) == 0 {
		return ""
	}
	first, last := d.Files[0].Name, d.Files[len(d.Files)-1].Name
	shared := 0
	for at := range first {
		if at > len(last) || first[:at] != last[:at] {
			break
		}
		shared = at
	}
	return first[:shared]
}

func (w *whole) Close() error {
	w.cancel()
	return nil
}

func (w *whole) Interrupt()                      { w.cancel() }
func (w *whole) Progress(int64) int64            { return w.progress.Load() }
func (*whole) ReadAt([]byte, int64) (int, error) { return 0, errors.ErrUnsupported }
func (*whole) Release(int64)                     {}
func (*whole) Seekable() bool                    { return false }
func (*whole) Head() []byte                      { return nil }
