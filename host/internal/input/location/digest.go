package location

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// A digest is a SHA-256 that is computed in the background, until its reader ends or fails.
type digest struct {
	done chan struct{}
	sum  string
	err  error
}

func startDigest(r io.Reader) *digest {
	d := &digest{done: make(chan struct{})}
	go func() {
		defer close(d.done)
		hash := sha256.New()
		_, err := io.CopyBuffer(hash, r, make([]byte, streamBlockBytes))
		d.sum, d.err = hex.EncodeToString(hash.Sum(nil)), WithoutPath(err)
	}()
	return d
}

// wait returns "" for a nil digest.
func (d *digest) wait(ctx context.Context) (string, error) {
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
