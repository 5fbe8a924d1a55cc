package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
)

// TestStore returns the first way in which a store breaks its contract. The objects, by URL, must
// be all that the store holds under the prefix, and at least one.
func TestStore(ctx context.Context, store sdk.Store, prefix string, objects map[string][]byte) error {
	err := cmp.Or(checkDeclaration(store.Name, nil), checkSchemes(store.Schemes))
	if err == nil {
		err = bothWays(ctx, sdk.Extension{Stores: []sdk.Store{store}}, func(ext sdk.Extension) error {
			t := &storeTrial{ext.Stores[0], prefix, objects}
			return runChecks(ctx, []check{{"listing", t.list}, {"stopping a listing", t.stopListing}, {"asking for no object", t.statMissing}})
		})
	}
	if err != nil {
		return fmt.Errorf("store %q: %w", store.Name, err)
	}
	return nil
}

type storeTrial struct {
	sdk.Store
	prefix  string
	objects map[string][]byte
}

func (t *storeTrial) list(ctx context.Context) error {
	var listed []sdk.Object
	var urls []string
	err := t.List(ctx, t.prefix, func(o sdk.Object) error {
		listed, urls = append(listed, o), append(urls, o.URL)
		return nil
	})
	if want := slices.Sorted(maps.Keys(t.objects)); err != nil || !slices.Equal(slices.Sorted(slices.Values(urls)), want) {
		return cmp.Or(err, fmt.Errorf("got %.500q, want %.500q", urls, want))
	}
	var group errgroup.Group
	group.SetLimit(4)
	for _, object := range listed {
		group.Go(func() error {
			return runChecks(ctx, []check{{object.URL, func(ctx context.Context) error { return t.checkObject(ctx, object) }}})
		})
	}
	return group.Wait()
}

func (t *storeTrial) stopListing(ctx context.Context) error {
	visits := 0
	err := t.List(ctx, t.prefix, func(sdk.Object) error {
		visits++
		return errInjected
	})
	if visits != 1 || !errors.Is(err, errInjected) {
		return fmt.Errorf("it ended after %d visits with %v, want the first visit's error", visits, err)
	}
	return nil
}

func (t *storeTrial) statMissing(ctx context.Context) error {
	if _, err := t.Stat(ctx, t.prefix+"no-such-object"); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("got %v, want an error that wraps fs.ErrNotExist", err)
	}
	return nil
}

func (t *storeTrial) checkObject(ctx context.Context, object sdk.Object) error {
	want := t.objects[object.URL]
	size := int64(len(want))
	if described, err := t.Stat(ctx, object.URL); err != nil || described != object || object.Size != size {
		return cmp.Or(err, fmt.Errorf("it is listed as %+v and described as %+v, for %d bytes", object, described, size))
	}
	for _, r := range [][2]int64{{0, size}, {0, size / 2}, {size / 3, size / 2}, {size / 2, size - size/2}} {
		if got, err := t.read(ctx, object, r[0], r[1]); err != nil || !bytes.Equal(got, want[r[0]:][:r[1]]) {
			return fmt.Errorf("reading %d bytes from %d on: %w", r[1], r[0], cmp.Or(err, errors.New("they are not the object's")))
		}
	}
	if _, err := t.read(ctx, object, 0, size+1); err == nil {
		return errors.New("a read past the end did not fail")
	}
	object.Version += "0"
	if _, err := t.read(ctx, object, 0, size); err == nil && size > 0 {
		return errors.New("a read of another version did not fail")
	}
	return nil
}

func (t *storeTrial) read(ctx context.Context, object sdk.Object, offset, length int64) ([]byte, error) {
	body, err := t.Read(ctx, object, offset, length)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(body)
	return data, errors.Join(err, body.Close())
}
