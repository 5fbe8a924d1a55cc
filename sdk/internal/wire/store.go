package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const objectsPerFrame = 1000

// A remoteStore is the host's end of a plugin's store.
type remoteStore struct {
	*client
	store string
}

func (c *client) store(described *pb.Store) sdk.Store {
	s := remoteStore{c, described.Name}
	return sdk.Store{Name: described.Name, Help: described.Help, Schemes: described.Schemes, List: s.list, Stat: s.stat, Read: s.read}
}

func (s remoteStore) list(ctx context.Context, prefix string, visit func(sdk.Object) error) error {
	return s.visitObjects(ctx, &pb.StoreQuery{Store: s.store, Kind: &pb.StoreQuery_List{List: []byte(prefix)}}, visit)
}

func (s remoteStore) stat(ctx context.Context, url string) (object sdk.Object, err error) {
	count := 0
	err = s.visitObjects(ctx, &pb.StoreQuery{Store: s.store, Kind: &pb.StoreQuery_Stat{Stat: []byte(url)}}, func(found sdk.Object) error {
		object, count = found, count+1
		return nil
	})
	if err == nil && count != 1 {
		err = s.violation("sent %d objects for one URL", count)
	}
	return object, err
}

func (s remoteStore) visitObjects(ctx context.Context, query *pb.StoreQuery, visit func(sdk.Object) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	call, err := s.rpc.Query(ctx, query)
	if err != nil {
		return s.lost(ctx, err)
	}
	for count := int64(0); ; {
		f, err := receive(call)
		switch end := f.GetEnd(); {
		case err != nil:
			return s.lost(ctx, err)
		case end != nil && end.Error == nil && end.Rows != count:
			return s.violation("sent %d objects but counted %d", count, end.Rows)
		case end != nil:
			return outcome(end, nil)
		case f.GetObjects() == nil:
			return s.outOfTurn()
		}
		for _, object := range f.GetObjects().Objects {
			if count++; object.Size < 0 {
				return s.violation("sent an object of negative size")
			}
			if err := visit(decodeObject(object)); err != nil {
				return err
			}
		}
	}
}

func (s remoteStore) read(ctx context.Context, object sdk.Object, offset, length int64) (io.ReadCloser, error) {
	r := &objectReader{client: s.client, left: length}
	r.ctx, r.cancel = context.WithCancel(ctx)
	asked := &pb.StoreQuery_Read{Object: encodeObject(object), Offset: offset, Length: length}
	call, err := s.rpc.Query(r.ctx, &pb.StoreQuery{Store: s.store, Kind: &pb.StoreQuery_Read_{Read: asked}})
	if r.call = call; err != nil {
		r.cancel()
		return nil, s.lost(ctx, err)
	}
	return r, nil
}

// An objectReader yields exactly the bytes that were asked of a store, or fails.
type objectReader struct {
	*client
	call   stream
	ctx    context.Context
	cancel context.CancelFunc
	chunk  mem.Reader
	left   int64 // bytes not yet received
	err    error
}

func (r *objectReader) Read(p []byte) (int, error) {
	for r.chunk.Remaining() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.receive()
	}
	return r.chunk.Read(p)
}

func (r *objectReader) receive() error {
	f, err := receive(r.call)
	r.left -= int64(f.payload.Len())
	switch {
	case err != nil:
		return r.lost(r.ctx, err)
	case f.GetEnd().GetError() != nil:
		return outcome(f.GetEnd(), nil)
	case r.left < 0 || f.payload == nil && (r.left > 0 || f.GetEnd() == nil):
		return r.violation("did not send the bytes that were asked for")
	case f.payload == nil:
		return io.EOF
	}
	r.chunk.Reset(f.payload)
	f.payload.Free()
	// A caller that stops at the last byte must still learn of a failure, such as a changed object.
	if r.left == 0 && r.chunk.Remaining() > 0 {
		if err = r.receive(); err != io.EOF {
			r.chunk.Reset(nil)
		}
	}
	return err
}

func (r *objectReader) Close() error {
	r.cancel()
	return nil
}

func (s *server) Query(query *pb.StoreQuery, call pb.Plugin_QueryServer) error {
	i := slices.IndexFunc(s.ext.Stores, func(store sdk.Store) bool { return store.Name == query.Store })
	if i < 0 {
		return status.Error(codes.NotFound, "no such store")
	}
	ctx, store, objects := hclog.WithContext(call.Context(), s.logger), s.ext.Stores[i], &objectSender{call: call}
	err := errors.ErrUnsupported
	switch kind := query.Kind.(type) {
	case *pb.StoreQuery_List:
		err = store.List(ctx, string(kind.List), objects.add)
	case *pb.StoreQuery_Stat:
		var object sdk.Object
		if object, err = store.Stat(ctx, string(kind.Stat)); err == nil {
			err = objects.add(object)
		}
	case *pb.StoreQuery_Read_:
		err = sendRange(ctx, call, store, kind.Read)
	}
	err = cmp.Or(err, objects.flush())
	return call.SendMsg(endFrame(&pb.End{Rows: objects.count, Error: encodeError(err)}))
}

type objectSender struct {
	call    stream
	pending []*pb.Object
	count   int64
}

func (s *objectSender) add(object sdk.Object) error {
	if s.pending, s.count = append(s.pending, encodeObject(object)), s.count+1; len(s.pending) < objectsPerFrame {
		return nil
	}
	return s.flush()
}

func (s *objectSender) flush() error {
	objects := s.pending
	if s.pending = nil; len(objects) == 0 {
		return nil
	}
	return s.call.SendMsg(&pb.Frame{Kind: &pb.Frame_Objects{Objects: &pb.Objects{Objects: objects}}})
}

func sendRange(ctx context.Context, call stream, store sdk.Store, asked *pb.StoreQuery_Read) (err error) {
	body, err := store.Read(ctx, decodeObject(asked.Object), asked.Offset, asked.Length)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, body.Close()) }()
	for err == nil {
		buffer, size := buffers.Get(int(min(max(asked.Length, 0)+1, payloadBytes))), 0
		for size < len(*buffer) && err == nil {
			var n int
			n, err = body.Read((*buffer)[size:])
			size += n
		}
		if *buffer = (*buffer)[:size]; size > 0 {
			err = cmp.Or(call.SendMsg(mem.NewBuffer(buffer, buffers)), err)
		}
	}
	return unlessEOF(err)
}
