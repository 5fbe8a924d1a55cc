package main

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/minio/minio-go/v7"
)

var errStalled = errors.New("the server stopped sending")

// patience says how long to bear with a server. The library's own retries would not cover a
// response that breaks off, so they are off.
type patience struct {
	attempts int
	// firstWait doubles with each attempt.
	firstWait time.Duration
	silence   time.Duration
}

func defaultPatience() patience {
	return patience{attempts: 7, firstWait: 100 * time.Millisecond, silence: time.Minute}
}

// wait pauses after a failed attempt, counted from 1, and reports whether to make another.
func (p patience) wait(ctx context.Context, attempt int) bool {
	if attempt >= p.attempts {
		return false
	}
	longest := p.firstWait << (attempt - 1)
	select {
	case <-time.After(longest/2 + rand.N(longest/2+1)):
		return true
	case <-ctx.Done():
		return false
	}
}

// mayPass reports a busy server or a broken connection.
func mayPass(err error) bool {
	if response, answered := errors.AsType[minio.ErrorResponse](err); answered {
		return response.Code == "RequestTimeout" || slices.Contains([]int{
			http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
			http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
		}, response.StatusCode)
	}
	if lookup, failed := errors.AsType[*net.DNSError](err); failed {
		return !lookup.IsNotFound
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	// The library words a connection that was closed before any answer as a *url.Error, which is one of these.
	_, broken := errors.AsType[net.Error](err)
	return broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, errStalled)
}

// A watchdog cancels a request whose server has gone silent.
type watchdog struct {
	timer   *time.Timer
	silence time.Duration
	cancel  context.CancelCauseFunc
}

func (p patience) watch(ctx context.Context) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, &watchdog{time.AfterFunc(p.silence, func() { cancel(errStalled) }), p.silence, cancel}
}

// pause and resume leave out the time that the caller, not the server, takes.
func (w *watchdog) pause()  { w.timer.Stop() }
func (w *watchdog) resume() { w.timer.Reset(w.silence) }

func (w *watchdog) stop() {
	w.pause()
	w.cancel(nil)
}
