package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tieout/tieout/sdk"
)

// A fakeServer is one bucket, "lake", that lists two keys to a page.
type fakeServer struct {
	mu      sync.Mutex
	objects map[string][]byte
	// intercept, if set, sees each request with its number from 1, and reports whether it answered.
	intercept func(n int, w http.ResponseWriter, r *http.Request) bool
	requests  int
}

// isolate keeps the user's own settings from sending a test anywhere.
func isolate(t *testing.T) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
}

// serve starts the server on loopback and returns a store that uses it.
func (f *fakeServer) serve(t *testing.T) sdk.Store {
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	isolate(t)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "key")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	return newStore(patience{attempts: 4, firstWait: time.Millisecond, silence: time.Minute}).declare()
}

func (f *fakeServer) put(key string, content []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.objects[key] = content; content == nil {
		delete(f.objects, key)
	}
}

func (f *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	f.requests++
	n := f.requests
	f.mu.Unlock()
	if f.intercept == nil || !f.intercept(n, w, r) {
		f.answer(w, r)
	}
}

func (f *fakeServer) answer(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	objects := maps.Clone(f.objects)
	f.mu.Unlock()
	bucket, key, _ := strings.Cut(r.URL.Path[1:], "/")
	switch content, found := objects[key]; {
	case bucket != "lake":
		refuse(w, http.StatusNotFound, "NoSuchBucket")
	case key == "":
		writePage(w, r, objects)
	case !found:
		refuse(w, http.StatusNotFound, "NoSuchKey")
	default:
		w.Header().Set("ETag", etag(content))
		http.ServeContent(w, r, "", time.Unix(1e9, 0), bytes.NewReader(content))
	}
}

func writePage(w http.ResponseWriter, r *http.Request, objects map[string][]byte) {
	query := r.URL.Query()
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(objects)), func(key string) bool {
		return !strings.HasPrefix(key, query.Get("prefix")) || key <= max(query.Get("start-after"), query.Get("continuation-token"))
	})
	_, _ = fmt.Fprint(w, "<ListBucketResult>")
	if len(keys) > 2 {
		keys = keys[:2]
		_, _ = fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", html.EscapeString(keys[1]))
	}
	for _, key := range keys {
		_, _ = fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag></Contents>", html.EscapeString(key), len(objects[key]), etag(objects[key]))
	}
	_, _ = fmt.Fprint(w, "</ListBucketResult>")
}

func etag(content []byte) string { return fmt.Sprintf(`"%.8x"`, sha256.Sum256(content)) }

func refuse(w http.ResponseWriter, status int, code string) bool {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%[1]s</Message></Error>", code)
	return true
}

// sendPart answers with only the first bytes of the body.
func (f *fakeServer) sendPart(w http.ResponseWriter, r *http.Request, bytes int) {
	whole := httptest.NewRecorder()
	f.answer(whole, r)
	maps.Copy(w.Header(), whole.Header())
	if whole.Body.Len() > 0 {
		w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
	}
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Next(bytes))
	w.(http.Flusher).Flush()
}
