package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const inputBytes = 256 << 10

// An inputSupplier answers a plugin's demands from Source.Input.
type inputSupplier struct {
	input   io.Reader
	err     error // what input last returned
	sentErr error // err, once the plugin has been told of it
}

func (s *inputSupplier) answer() any {
	buffer, n := buffers.Get(inputBytes), 0
	for n == 0 && s.err == nil {
		n, s.err = s.input.Read(*buffer)
	}
	if n == 0 {
		buffers.Put(buffer)
		s.sentErr = unlessEOF(s.err)
		return endFrame(&pb.End{Error: encodeError(s.sentErr)})
	}
	*buffer = (*buffer)[:n]
	return mem.NewBuffer(buffer, buffers)
}

// remoteInput is Source.Input in a plugin. It asks the host for one chunk at a time.
type remoteInput struct {
	ctx     context.Context
	call    stream
	answers <-chan *frame
	started *atomic.Bool
	chunk   mem.Reader
	asked   bool
	err     error
}

func (in *remoteInput) Read(p []byte) (int, error) {
	for in.chunk.Remaining() == 0 {
		if in.err == nil {
			in.err = in.await()
		}
		if in.err != nil {
			return 0, in.err
		}
	}
	return in.chunk.Read(p)
}

func (in *remoteInput) await() error {
	in.ask()
	select {
	case <-in.ctx.Done():
		return in.ctx.Err()
	case f := <-in.answers:
		in.asked = false
		if f.GetEnd() != nil {
			return cmp.Or(decodeError(f.GetEnd().Error, nil), io.EOF)
		}
		if f.payload == nil {
			return errors.New("the host sent a frame out of turn")
		}
		in.chunk.Reset(f.payload)
		f.payload.Free()
	}
	// Reading ahead of a header could keep the host waiting on a pipe for no reason.
	if in.started.Load() {
		in.ask()
	}
	return nil
}

func (in *remoteInput) ask() {
	if !in.asked {
		in.asked = true
		// A failure to send also cancels the call's context.
		_ = in.call.SendMsg(&pb.Frame{Kind: &pb.Frame_Demand{Demand: &pb.Demand{}}})
	}
}
