package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host"
	"github.com/tieout/tieout/ops"
	"github.com/tieout/tieout/plugins/internal/plugintest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"tieout":           func() { os.Exit(host.Main(os.Args, formats.Builtins(), ops.Builtins())) },
		"tieout-plugin-s3": main,
	})
}

// A bucket is one script's own, on a server whose URL holds the keys.
type bucket struct {
	name   string
	server *url.URL
	put    func(key string, content []byte)
}

// runScripts copies each script's folder "lake" to the bucket at $LAKE.
func runScripts(t *testing.T, newBucket func() bucket) {
	plugintest.Scripts(t, testscript.Params{Setup: func(env *testscript.Env) error {
		b := newBucket()
		secret, _ := b.server.User.Password()
		env.Vars = append(env.Vars, "LAKE=s3://"+b.name, "AWS_ENDPOINT_URL="+b.server.Scheme+"://"+b.server.Host,
			"AWS_ACCESS_KEY_ID="+b.server.User.Username(), "AWS_SECRET_ACCESS_KEY="+secret)
		lake := os.DirFS(env.WorkDir + "/lake")
		return fs.WalkDir(lake, ".", func(key string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(lake, key)
			b.put(key, compressAsNamed(t, key, content))
			return err
		})
	}})
}

func compressAsNamed(t *testing.T, key string, content []byte) []byte {
	if !strings.HasSuffix(key, ".gz") {
		return content
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(content)
	plugintest.Must(t, errors.Join(err, w.Close()))
	return packed.Bytes()
}

func TestScriptsOnAFakeServer(t *testing.T) {
	runScripts(t, func() bucket {
		f := &fakeServer{objects: map[string][]byte{}}
		server := httptest.NewServer(f)
		t.Cleanup(server.Close)
		return bucket{"lake", &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), User: url.UserPassword("key", "secret")}, f.put}
	})
}

func TestScriptsOnARealServer(t *testing.T) {
	runScripts(t, realBuckets(t))
}

func TestARealServerPagesListingsAndGuardsVersions(t *testing.T) {
	const objects = 1001 // a page has 1,000
	b := realBuckets(t)()
	for i := range objects {
		b.put(strconv.Itoa(i), []byte(alphabet))
	}
	isolate(t)
	secret, _ := b.server.User.Password()
	t.Setenv("AWS_ENDPOINT_URL", b.server.Scheme+"://"+b.server.Host)
	t.Setenv("AWS_ACCESS_KEY_ID", b.server.User.Username())
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
	store := newStore(defaultPatience()).declare()
	if keys, err := listAll(t.Context(), store, "s3://"+b.name+"/"); err != nil || len(keys) != objects {
		t.Errorf("listed %d, %v", len(keys), err)
	}
	object, err := store.Stat(t.Context(), "s3://"+b.name+"/7")
	plugintest.Must(t, err)
	b.put("7", []byte(strings.ToUpper(alphabet)))
	body, err := store.Read(t.Context(), object, 1, 2)
	plugintest.Must(t, err)
	_, err = io.ReadAll(body)
	wantError(t, errors.Join(err, body.Close()), "the object changed")
}

// realBuckets returns a maker of buckets that last as long as the test, or skips it.
func realBuckets(t *testing.T) func() bucket {
	location := os.Getenv("TIEOUT_TEST_S3")
	if location == "" {
		t.Skip("no S3 server; run with TIEOUT_TEST_S3=$(.ci/s3 start)")
	}
	server, err := url.Parse(location)
	plugintest.Must(t, err)
	secret, _ := server.User.Password()
	client, err := minio.New(server.Host, &minio.Options{Creds: credentials.NewStaticV4(server.User.Username(), secret, ""), Secure: server.Scheme == "https"})
	plugintest.Must(t, err)
	return func() bucket {
		name := "test-" + strings.ToLower(rand.Text())
		plugintest.Must(t, client.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}))
		t.Cleanup(func() {
			plugintest.Must(t, client.RemoveBucketWithOptions(context.Background(), name, minio.RemoveBucketOptions{ForceDelete: true}))
		})
		return bucket{name, server, func(key string, content []byte) {
			_, err := client.PutObject(t.Context(), name, key, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
			plugintest.Must(t, err)
		}}
	}
}
