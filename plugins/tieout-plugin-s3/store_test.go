package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
)

const alphabet = "abcdefghijklmnopqrstuvwxyz"

func newFakeServer() *fakeServer {
	f := &fakeServer{objects: map[string][]byte{}}
	for _, key := range []string{"in/a", "in/b c+d", "in/e?f", "in/g%20", "in/h/i", "inner"} {
		f.objects[key] = []byte(alphabet)
	}
	return f
}

func listAll(ctx context.Context, store sdk.Store, prefix string) (urls []string, err error) {
	err = store.List(ctx, prefix, func(o sdk.Object) error {
		urls = append(urls, strings.TrimPrefix(o.URL, prefix))
		return nil
	})
	return urls, err
}

func fetch(ctx context.Context, store sdk.Store, url string, offset, length int64) (string, error) {
	object, err := store.Stat(ctx, url)
	if err != nil {
		return "", err
	}
	body, err := store.Read(ctx, object, offset, length)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(body)
	return string(text), errors.Join(err, body.Close())
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func TestEveryFaultThatMayPassIsRetried(t *testing.T) {
	for name, fault := range map[string]func(*fakeServer, http.ResponseWriter, *http.Request){
		"none":      func(f *fakeServer, w http.ResponseWriter, r *http.Request) { f.answer(w, r) },
		"busy":      func(_ *fakeServer, w http.ResponseWriter, _ *http.Request) { refuse(w, 503, "SlowDown") },
		"no answer": func(*fakeServer, http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut short": func(f *fakeServer, w http.ResponseWriter, r *http.Request) { f.sendPart(w, r, 7) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeServer()
			f.intercept = func(n int, w http.ResponseWriter, r *http.Request) bool {
				if n%3 != 0 {
					fault(f, w, r)
				}
				return n%3 != 0
			}
			store := f.serve(t)
			keys, err := listAll(t.Context(), store, "s3://lake/in/")
			if plugintest.Must(t, err); !slices.Equal(keys, []string{"a", "b c+d", "e?f", "g%20", "h/i"}) {
				t.Errorf("listed %q", keys)
			}
			for _, key := range keys {
				if got, err := fetch(t.Context(), store, "s3://lake/in/"+key, 3, 20); err != nil || got != alphabet[3:23] {
					t.Errorf("%s: got %q, %v", key, got, err)
				}
			}
		})
	}
}

func TestASilentServerIsAskedAgain(t *testing.T) {
	f := newFakeServer()
	f.intercept = func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n == 2 {
			f.sendPart(w, r, 7)
			<-r.Context().Done()
		}
		return n == 2
	}
	f.serve(t)
	store := newStore(patience{attempts: 9, silence: 200 * time.Millisecond}).declare()
	if got, err := fetch(t.Context(), store, "s3://lake/in/a", 0, 26); err != nil || got != alphabet {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADownloadNeverEndsShortOrMixed(t *testing.T) {
	for want, afterBreak := range map[string]func(*fakeServer, http.ResponseWriter, *http.Request){
		"keeps breaking off at byte 7": func(f *fakeServer, w http.ResponseWriter, r *http.Request) { f.sendPart(w, r, 0) },
		"answered 503":                 func(_ *fakeServer, w http.ResponseWriter, _ *http.Request) { refuse(w, 503, "SlowDown") },
		"the object changed": func(f *fakeServer, w http.ResponseWriter, r *http.Request) {
			f.put("in/a", []byte(strings.ToUpper(alphabet)))
			f.answer(w, r)
		},
		"object changed while": func(f *fakeServer, w http.ResponseWriter, r *http.Request) {
			f.put("in/a", []byte(strings.ToUpper(alphabet)))
			r.Header.Del("If-Match")
			f.answer(w, r)
		},
		"vanished": func(f *fakeServer, w http.ResponseWriter, r *http.Request) {
			f.put("in/a", nil)
			f.answer(w, r)
		},
		"does not honour": func(f *fakeServer, w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			f.answer(w, r)
		},
	} {
		t.Run(want, func(t *testing.T) {
			f := newFakeServer()
			f.intercept = func(n int, w http.ResponseWriter, r *http.Request) bool {
				if n == 2 {
					f.sendPart(w, r, 7)
				} else if n > 2 {
					afterBreak(f, w, r)
				}
				return n >= 2
			}
			got, err := fetch(t.Context(), f.serve(t), "s3://lake/in/a", 0, 26)
			if wantError(t, err, want); got != alphabet[:7] {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestACancelledListingIsNotWhole(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := newFakeServer().serve(t).List(ctx, "s3://lake/", func(sdk.Object) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsMissing(t *testing.T) {
	store := newFakeServer().serve(t)
	for _, url := range []string{"s3://lake/in", "s3://lake", "s3://lake/"} {
		if _, err := store.Stat(t.Context(), url); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", url, err)
		}
	}
	_, err := listAll(t.Context(), store, "s3://pond/")
	wantError(t, err, "answered 404")
}

func TestARefusalIsNotRetried(t *testing.T) {
	f := newFakeServer()
	f.intercept = func(_ int, w http.ResponseWriter, _ *http.Request) bool { return refuse(w, 403, "AccessDenied") }
	store := f.serve(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	_, err := listAll(t.Context(), store, "s3://lake/")
	if wantError(t, err, "no AWS credentials were found"); f.requests != 1 {
		t.Errorf("%d requests", f.requests)
	}
}

func TestABucketIsFollowedToItsRegion(t *testing.T) {
	f := newFakeServer()
	f.intercept = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		return !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") && refuse(w, 301, "PermanentRedirect")
	}
	if got, err := fetch(t.Context(), f.serve(t), "s3://lake/in/a", 0, 26); err != nil || got != alphabet || f.requests != 3 {
		t.Errorf("got %q, %v after %d requests", got, err, f.requests)
	}
}
