//go:build unix

package cli

import (
	"os/signal"
	"syscall"
	"testing"
	"time"
)

func TestAHangupStopsARunUnlessItIsIgnored(t *testing.T) {
	defer signal.Reset()
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, stop := catchSignals()
		defer stop()
		if err := syscall.Kill(syscall.Getpid(), syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Minute):
			t.Fatal("the run went on")
		}
	}
	signal.Ignore(syscall.SIGHUP)
	_, stop := catchSignals()
	defer stop()
	same(t, signal.Ignored(syscall.SIGHUP), true)
}
