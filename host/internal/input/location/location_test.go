package location_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

// A fakeStore has one object, under any name. It sends no more than limit bytes of a range, if that is set.
type fakeStore struct {
	content string
	limit   int64
	asked   int64
}

func (f *fakeStore) declare() *sdk.Store {
	return &sdk.Store{
		Stat: func(_ context.Context, url string) (sdk.Object, error) {
			return sdk.Object{URL: url, Size: int64(len(f.content)), Version: f.content}, nil
		},
		Read: func(_ context.Context, _ sdk.Object, offset, length int64) (io.ReadCloser, error) {
			if f.asked += length; f.limit > 0 {
				length = min(length, f.limit)
			}
			return io.NopCloser(strings.NewReader(f.content[offset:][:length])), nil
		},
	}
}

// places returns the ways to put some stored bytes where they can be opened.
func places(t *testing.T, name, stored string) map[string]func() (string, *sdk.Store) {
	return map[string]func() (string, *sdk.Store){
		"store": func() (string, *sdk.Store) { return "fake://" + name, (&fakeStore{content: stored}).declare() },
		"disk": func() (string, *sdk.Store) {
			path := filepath.Join(t.TempDir(), name)
			must(t, os.WriteFile(path, []byte(stored), 0o666))
			return path, nil
		},
		"pipe": func() (string, *sdk.Store) {
			r, w, err := os.Pipe()
			must(t, err)
			go func() {
				_, _ = io.WriteString(w, stored)
				_ = w.Close()
			}()
			stdin := os.Stdin
			os.Stdin = r
			t.Cleanup(func() { os.Stdin, _ = stdin, r.Close() })
			return "-", nil
		},
	}
}

// open returns a source as a format would be given it.
func open(t *testing.T, format sdk.Format, src sdk.Source, how location.Options) (*location.Opened, *sdk.Source) {
	t.Helper()
	how.TempDir = func() (string, error) { return t.TempDir(), nil }
	opened, given, err := location.OpenSource(t.Context(), format, &src, how)
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	return opened, given
}

func TestTextIsTheSameHoweverItIsStored(t *testing.T) {
	long := strings.Repeat("é,1\n", 1<<20)
	for name, c := range map[string]struct{ stored, encoding, want string }{
		"plain": {long, "", long}, "gzip": {gzipped(long), "", long}, "zstd": {zstded(long), "", long},
		"members": {gzipped("a") + gzipped("b"), "", "ab"}, "empty": {}, "mark": {"\ufeffé", "", "é"},
		"padded": {gzipped("a") + "\x00" + gzipped("b") + "\x00\x00", "", "ab"}, "skippable": {"\x5e\x2a\x4d\x18\x01\x00\x00\x00x" + zstded("a"), "", "a"},
		"utf-16": {gzipped("\xff\xfe\xe9\x00"), "latin-1", "é"}, "cp1252": {"\x80", "cp1252", "€"},
	} {
		for place, put := range places(t, "file", c.stored) {
			where, store := put()
			src := sdk.Source{Location: where, Options: map[string]string{"encoding": c.encoding}}
			opened, given := open(t, sdk.Format{Text: true}, src, location.Options{Store: store, Digest: true})
			opened.Stream()
			if got, err := io.ReadAll(given.Input); err != nil || string(got) != c.want {
				t.Errorf("%s, %s: got %.9q, %v", name, place, got, err)
			}
			if got, err := opened.Bytes.SHA256(t.Context()); err != nil || got != fmt.Sprintf("%x", sha256.Sum256([]byte(c.stored))) {
				t.Errorf("%s, %s: the digest is %s, %v", name, place, got, err)
			}
		}
	}
}

func TestADigestCoversWhatTheFormatLeftUnread(t *testing.T) {
	stored := strings.Repeat("x", 5<<20)
	for place, put := range places(t, "file", stored) {
		where, store := put()
		opened, _ := open(t, sdk.Format{}, sdk.Source{Location: where}, location.Options{Store: store, Digest: true})
		if got, err := opened.Bytes.SHA256(t.Context()); err != nil || got != fmt.Sprintf("%x", sha256.Sum256([]byte(stored))) {
			t.Errorf("%s: got %s, %v", place, got, err)
		}
	}
}

func TestBadBytesAreNamed(t *testing.T) {
	packed := gzipped("id\n1\n")
	for want, store := range map[string]*fakeStore{
		"the gzip data is cut off":                                                          {content: packed[:len(packed)-1]},
		"the gzip data is damaged: its checksum is wrong":                                   {content: packed[:len(packed)-1] + "x"},
		"the zstd data is cut off":                                                          {content: zstded("id\n1\n")[:9]},
		"the store sent less of the object than it holds":                                   {content: packed, limit: 12},
		"line 2: the bytes are not valid utf-16le; name the right encoding with --encoding": {content: "\xff\xfe\n\x00\x00\xd8a\x00"},
	} {
		_, given := open(t, sdk.Format{Text: true}, sdk.Source{Location: "fake://file"}, location.Options{Store: store.declare()})
		if _, err := io.ReadAll(given.Input); err == nil || hint.Describe(err).In(hint.Flags) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileFormatGetsRangesOrACopyThatIsRemoved(t *testing.T) {
	store := &fakeStore{content: "0123456789"}
	opened, given := open(t, sdk.Format{Access: sdk.File, Ranges: true}, sdk.Source{Location: "fake://a.db"}, location.Options{Store: store.declare()})
	tail := make([]byte, 2)
	if _, err := given.Content.ReadAt(tail, 8); err != nil || string(tail) != "89" || store.asked != 2 {
		t.Errorf("got %q, %v, asking for %d bytes", tail, err, store.asked)
	}
	if store.content = "9876543210"; !errors.Is(opened.Bytes.Unchanged(), location.ErrChanged) {
		t.Error("the change went unnoticed")
	}

	store.content = gzipped("content")
	opened, given = open(t, sdk.Format{Access: sdk.File, Ranges: true}, sdk.Source{Location: "fake://a.db.gz"}, location.Options{Store: store.declare()})
	if got, err := os.ReadFile(given.Location); err != nil || string(got) != "content" || filepath.Ext(given.Location) != ".db" {
		t.Errorf("%s holds %q, %v", given.Location, got, err)
	}
	if must(t, opened.Close()); location.IsRegular(given.Location) {
		t.Error("the copy is still there")
	}
}

func TestAFileOnDiskIsReadInPlaceAndKept(t *testing.T) {
	path, _ := places(t, "a.db", "content")["disk"]()
	opened, given, err := location.OpenSource(t.Context(), sdk.Format{Access: sdk.File}, &sdk.Source{Location: path}, location.Options{})
	if must(t, errors.Join(err, opened.Close())); given.Location != path || !location.IsRegular(path) {
		t.Errorf("it was read at %s", given.Location)
	}
}
