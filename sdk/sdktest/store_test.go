package sdktest_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// memoryStore serves the objects, correctly unless it is given a flaw.
func memoryStore(flaw string, objects map[string][]byte) sdk.Store {
	describe := func(url string) sdk.Object { return sdk.Object{URL: url, Size: int64(len(objects[url])), Version: "1"} }
	return sdk.Store{
		Name: "memory", Schemes: []string{"mem"},
		List: func(_ context.Context, _ string, visit func(sdk.Object) error) error {
			for url := range objects {
				if err := visit(describe(url)); err != nil && flaw != "lists on after an error" {
					return err
				}
			}
			return nil
		},
		Stat: func(_ context.Context, url string) (sdk.Object, error) {
			if _, found := objects[url]; !found && flaw != "invents objects" {
				return sdk.Object{}, fs.ErrNotExist
			}
			return describe(url), nil
		},
		Read: func(_ context.Context, o sdk.Object, offset, length int64) (io.ReadCloser, error) {
			if o.Version != "1" && flaw != "ignores versions" || offset+length > o.Size && flaw != "reads short" {
				return nil, errors.New("no such bytes")
			}
			if flaw == "ignores offsets" {
				offset = 0
			}
			return io.NopCloser(io.NewSectionReader(bytes.NewReader(objects[o.URL]), offset, length)), nil
		},
	}
}

func TestStores(t *testing.T) {
	objects := map[string][]byte{"mem://empty": nil, "mem://\xff": []byte("abcdefg"), "mem://large": bytes.Repeat([]byte("1234567"), 200_000)}
	for flaw, want := range map[string]string{
		"is sound":                "",
		"lists on after an error": "stopping a listing",
		"invents objects":         "fs.ErrNotExist",
		"ignores versions":        "another version",
		"reads short":             "past the end",
		"ignores offsets":         "not the object's",
	} {
		wantFlaw(t, flaw, sdktest.TestStore(t.Context(), memoryStore(flaw, objects), "mem://", objects), want)
	}
}
