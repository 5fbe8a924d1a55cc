package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"

	"github.com/tieout/tieout/sdk"
)

var (
	errChanged = errors.New("the object changed while it was being read; run again once it is complete")
	// errResume ends a listing that failed after some progress, so that each page has its own attempts.
	errResume = errors.New("the listing was interrupted")
)

type store struct {
	patience
	config func() (config, error)

	mu      sync.Mutex
	regions map[string]string // of the buckets that are not in the configured one
}

func newStore(p patience) *store {
	return &store{patience: p, config: sync.OnceValues(loadConfig), regions: map[string]string{}}
}

func (s *store) declare() sdk.Store {
	return sdk.Store{
		Name: "s3", Help: "Amazon S3 or a compatible server, as s3://BUCKET/KEY", Schemes: []string{"s3"},
		List: s.list, Stat: s.stat, Read: s.read,
	}
}

// split takes a key as it is written, with no escapes and no query.
func split(url string) (bucket, key string) {
	_, path, _ := strings.Cut(url, "://")
	bucket, key, _ = strings.Cut(path, "/")
	return bucket, key
}

func (s *store) stat(ctx context.Context, url string) (sdk.Object, error) {
	bucket, key := split(url)
	if key == "" {
		return sdk.Object{}, errMissing{}
	}
	var info minio.ObjectInfo
	err := s.ask(ctx, bucket, func(client *minio.Core) (err error) {
		info, err = client.StatObject(ctx, bucket, key, minio.StatObjectOptions{})
		return err
	})
	// A user who may list only some prefixes is refused where others hear that there is no such key.
	if statusOf(err) == http.StatusForbidden && s.list(ctx, url, func(sdk.Object) error { return fs.ErrExist }) == nil || statusOf(err) == http.StatusNotFound {
		return sdk.Object{}, errMissing{}
	}
	return sdk.Object{URL: url, Size: info.Size, Version: info.ETag}, err
}

type errMissing struct{}

func (errMissing) Error() string { return "there is no such object" }
func (errMissing) Unwrap() error { return fs.ErrNotExist }

// list goes on after the last key that it had, if a page fails.
func (s *store) list(ctx context.Context, prefix string, visit func(sdk.Object) error) error {
	bucket, keyPrefix := split(prefix)
	bucketURL := strings.TrimSuffix(strings.TrimSuffix(prefix, keyPrefix), "/") + "/"
	options := minio.ListObjectsOptions{Prefix: keyPrefix, Recursive: true, FetchOwner: new(false)}
	var visitErr error
	err := errResume
	for errors.Is(err, errResume) {
		err = s.ask(ctx, bucket, func(client *minio.Core) error {
			watched, watchdog := s.watch(ctx)
			defer watchdog.stop()
			began := options.StartAfter
			for info := range client.ListObjectsIter(watched, bucket, options) {
				if info.Err != nil && options.StartAfter > began {
					return errResume
				} else if info.Err != nil {
					return cmp.Or(context.Cause(watched), info.Err)
				}
				watchdog.pause()
				if visitErr = visit(sdk.Object{URL: bucketURL + info.Key, Size: info.Size, Version: info.ETag}); visitErr != nil {
					return nil
				}
				options.StartAfter = info.Key
				watchdog.resume()
			}
			return context.Cause(watched) // the library ends a cancelled listing as if it were whole
		})
	}
	return cmp.Or(visitErr, err)
}

// ask makes a request of a bucket's region, and again while it fails in a way that may pass.
func (s *store) ask(ctx context.Context, bucket string, request func(*minio.Core) error) error {
	c, err := s.config()
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		region := cmp.Or(s.regionOf(bucket, ""), c.region)
		client, err := minio.NewCore(c.endpoint.Host, &minio.Options{
			Creds: c.credentials, Secure: c.endpoint.Scheme == "https", Transport: c.transport, Region: region, MaxRetries: 1,
		})
		if err != nil {
			return err
		}
		client.SetS3EnableDualstack(false) // as AWS's own clients have it
		if err = request(client); err == nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		moved := minio.ToErrorResponse(err).Region
		if moved != "" && moved != region && attempt < s.attempts {
			s.regionOf(bucket, moved)
		} else if !mayPass(err) || !s.wait(ctx, attempt) {
			return explain(err, c)
		}
	}
}

// regionOf returns the region that a bucket is known to be in, after noting it if it is given.
func (s *store) regionOf(bucket, learned string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if learned != "" {
		s.regions[bucket] = learned
	}
	return s.regions[bucket]
}

func statusOf(err error) int {
	response, _ := errors.AsType[minio.ErrorResponse](err)
	return response.StatusCode
}

func explain(err error, c config) error {
	switch status := statusOf(err); {
	case status == http.StatusForbidden && c.credentials == nil:
		return fmt.Errorf("%s answered %d, and no AWS credentials were found (AWS_EC2_METADATA_DISABLED=false allows an instance's or a container's): %w",
			c.endpoint.Host, status, err)
	case status != 0:
		return fmt.Errorf("%s answered %d: %w", c.endpoint.Host, status, err)
	}
	return err
}
