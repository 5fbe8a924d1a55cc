package location

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
)

// A Digest is a SHA-256 that is being computed in the background.
type Digest struct {
	done chan struct{}
	sum  string
	err  error
}

// StartDigest runs compute, which must end once its source is closed.
func StartDigest(compute func() (string, error)) *Digest {
	d := &Digest{done: make(chan struct{})}
	go func() {
		defer close(d.done)
		d.sum, d.err = compute()
	}()
	return d
}

// Wait returns the digest in hexadecimal, or "" for a nil Digest.
func (d *Digest) Wait(ctx context.Context) (string, error) {
	if d == nil {
		return "", nil
	}
	select {
	case <-d.done:
		return d.sum, d.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// SHA256 reads a file or an object just for the digest of its stored bytes.
func SHA256(ctx context.Context, location string, how Options) (sum string, err error) {
	var from stored
	if how.Store != nil {
		from, err = openObject(ctx, location, how)
	} else {
		from, err = openFile(ctx, location, how.Listed)
	}
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	return digestOf(ctx, from)
}

func digestOf(ctx context.Context, r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	}))
	return hex.EncodeToString(hash.Sum(nil)), WithoutPath(err)
}
