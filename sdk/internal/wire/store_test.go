package wire

import (
	"context"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func TestALongListingArrivesWhole(t *testing.T) {
	const objects = 2*objectsPerFrame + 1
	list := func(_ context.Context, _ string, visit func(sdk.Object) error) (err error) {
		for i := int64(0); i < objects && err == nil; i++ {
			err = visit(sdk.Object{Size: i})
		}
		return err
	}
	ext, stop, err := Loopback(t.Context(), sdk.Extension{Stores: []sdk.Store{{Name: "many", List: list}}})
	if err != nil {
		t.Fatal(err)
	}
	var next int64
	err = ext.Stores[0].List(t.Context(), "", func(o sdk.Object) error {
		if o.Size == next {
			next++
		}
		return nil
	})
	if stopErr := stop(); err != nil || stopErr != nil || next != objects {
		t.Errorf("got %d objects in order: %v, %v", next, err, stopErr)
	}
}
