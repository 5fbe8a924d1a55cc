package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const (
	maxRangeBytes = 4 << 20
	// parallelRanges is how many ranges of one source the host reads at once.
	parallelRanges = 8
)

// supplyContent serves the ranges of content, if it is not nil, until the context ends.
func (c *client) supplyContent(ctx context.Context, open *pb.Open, content *io.SectionReader) error {
	if content == nil {
		return nil
	}
	call, err := c.rpc.Supply(ctx)
	if err != nil {
		return c.lost(ctx, err)
	}
	handle, err := c.awaitHandle(ctx, call)
	if err != nil {
		return err
	}
	open.Content, open.ContentSize = handle.Id, content.Size()
	go serveRanges(&lockedStream{stream: call}, content)
	return nil
}

func serveRanges(call stream, content io.ReaderAt) {
	var reads errgroup.Group
	reads.SetLimit(parallelRanges)
	for {
		f, err := receive(call)
		if err != nil {
			return
		}
		reads.Go(func() error {
			asked := f.GetRange()
			answer := &pb.RangeData{Id: asked.GetId(), Data: make([]byte, min(asked.GetLength(), maxRangeBytes))}
			if n, err := content.ReadAt(answer.Data, asked.GetOffset()); n < len(answer.Data) {
				answer.Data, answer.Error = nil, encodeError(err)
			}
			tell(call, &pb.Frame{Kind: &pb.Frame_RangeData{RangeData: answer}})
			return nil
		})
	}
}

// A remoteContent is the plugin's end of a Supply call.
type remoteContent struct {
	call    stream
	ended   chan struct{}
	waiting handles[chan *pb.RangeData]
}

func (s *server) Supply(call pb.Plugin_SupplyServer) error {
	content := &remoteContent{call: &lockedStream{stream: call}, ended: make(chan struct{})}
	defer close(content.ended)
	id := s.contents.add(content)
	defer s.contents.remove(id)
	tell(content.call, &pb.Frame{Kind: &pb.Frame_Handle{Handle: &pb.Handle{Id: id}}})
	for {
		f, err := receive(call)
		if err != nil {
			return err
		}
		if answer, err := content.waiting.find(f.GetRangeData().GetId()); err == nil {
			content.waiting.remove(f.GetRangeData().Id)
			*answer <- f.GetRangeData()
		}
	}
}

// source returns what a format is to open, but for its Input.
func (s *server) source(open *pb.Open) (*sdk.Source, error) {
	src := decodeSource(open)
	if open.Content != 0 {
		content, err := s.contents.find(open.Content)
		if err != nil {
			return nil, err
		}
		src.Content = io.NewSectionReader(content, 0, open.ContentSize)
	}
	return src, nil
}

// ReadAt is asked only for bytes that exist, so it never returns io.EOF.
func (c *remoteContent) ReadAt(p []byte, offset int64) (n int, err error) {
	for part := range slices.Chunk(p, maxRangeBytes) {
		if err := c.readRange(part, offset+int64(n)); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

func (c *remoteContent) readRange(p []byte, offset int64) error {
	answer := make(chan *pb.RangeData, 1)
	asked := &pb.Range{Id: c.waiting.add(&answer), Offset: offset, Length: uint32(len(p))}
	tell(c.call, &pb.Frame{Kind: &pb.Frame_Range{Range: asked}})
	select {
	case <-c.ended:
		return errors.New("lost the host")
	case got := <-answer:
		if got.Error == nil && copy(p, got.Data) < len(p) {
			return fmt.Errorf("the host sent %d bytes of %d", len(got.Data), len(p))
		}
		return decodeError(got.Error, nil)
	}
}
