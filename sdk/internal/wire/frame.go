// Package wire carries formats, stores and sinks between the host and a plugin, over go-plugin and gRPC.
// The protocol is in pb/tieout_plugin.proto.
package wire

import (
	"encoding/binary"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const (
	maxFrameBytes = maxRecordBytes + 4<<20
	// windowBytes is how far a sender may run ahead. Fixing it also stops gRPC's probing pings.
	windowBytes = 2 << 20
	// socketBytes is the most that one system call moves.
	socketBytes = 256 << 10
	// payloadTag opens the protobuf field Frame.payload.
	payloadTag = 1<<3 | 2
)

func serverOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.ForceServerCodecV2(newCodec()), grpc.MaxRecvMsgSize(maxFrameBytes), grpc.WaitForHandlers(true),
		// A fresh goroutine for each of thousands of small sources would grow its stack each time.
		grpc.NumStreamWorkers(8),
		grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(8 * windowBytes),
		grpc.ReadBufferSize(socketBytes), grpc.WriteBufferSize(socketBytes),
	}
}

func dialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(newCodec()), grpc.MaxCallRecvMsgSize(maxFrameBytes)),
		grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithStaticConnWindowSize(8 * windowBytes),
		grpc.WithReadBufferSize(socketBytes), grpc.WithWriteBufferSize(socketBytes),
	}
}

// A frame is a received pb.Frame whose payload, if it has one, is still in gRPC's buffers.
type frame struct {
	pb.Frame
	payload mem.BufferSlice
}

// A stream is either end of a call. It sends a *pb.Frame, or a mem.Buffer as a
// payload, which it then frees.
type stream interface {
	SendMsg(any) error
	RecvMsg(any) error
}

func receive(s stream) (*frame, error) {
	f := &frame{}
	return f, s.RecvMsg(f)
}

// A lockedStream may be sent on by several goroutines.
type lockedStream struct {
	stream
	sending sync.Mutex
}

func (s *lockedStream) SendMsg(message any) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.stream.SendMsg(message)
}

func endFrame(end *pb.End) *pb.Frame { return &pb.Frame{Kind: &pb.Frame_End{End: end}} }

// codec writes plain protobuf, but passes payloads by reference where protobuf would copy them.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(grpcproto.Name)} }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if payload, ok := message.(mem.Buffer); ok {
		return mem.BufferSlice{mem.SliceBuffer(binary.AppendUvarint([]byte{payloadTag}, uint64(payload.Len()))), payload}, nil
	}
	return c.CodecV2.Marshal(message)
}

func (c codec) Unmarshal(data mem.BufferSlice, message any) error {
	f, ok := message.(*frame)
	if !ok {
		return c.CodecV2.Unmarshal(data, message)
	}
	if f.payload = barePayload(data); f.payload != nil {
		return nil
	}
	err := c.CodecV2.Unmarshal(data, &f.Frame)
	if kind, ok := f.Kind.(*pb.Frame_Payload); ok {
		f.payload = mem.BufferSlice{mem.SliceBuffer(kind.Payload)}
	}
	return err
}

// barePayload returns a reference to the payload of a frame that holds nothing else, or nil.
func barePayload(data mem.BufferSlice) mem.BufferSlice {
	if len(data) == 0 || data[0].Len() == 0 {
		return nil
	}
	head := data[0].ReadOnlyData()
	size, n := binary.Uvarint(head[1:])
	if head[0] != payloadTag || n <= 0 || size != uint64(data.Len()-1-n) {
		return nil
	}
	data[1:].Ref()
	return append(mem.BufferSlice{data[0].Slice(1+n, len(head))}, data[1:]...)
}

// buffers recycles outgoing payloads. Unlike gRPC's pools, it does not clear them.
var buffers = &bufferPool{}

type bufferPool struct{ sync.Pool }

func (p *bufferPool) Get(size int) *[]byte {
	if buffer, ok := p.Pool.Get().(*[]byte); ok && cap(*buffer) >= size {
		*buffer = (*buffer)[:size]
		return buffer
	}
	buffer := make([]byte, size, size+size/8)
	return &buffer
}

func (p *bufferPool) Put(buffer *[]byte) { p.Pool.Put(buffer) }
