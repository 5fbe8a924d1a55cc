package wire

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const (
	sharedMemoryEnv = "TIEOUT_PLUGIN_SHARED_MEMORY"
	slotBytes       = 1 << 20
	// sourceSlots is how many slots each source gets. Sources past sharedBytes use gRPC.
	sourceSlots = 4
	sharedBytes = 16 * sourceSlots * slotBytes
)

// sharedMemory is the host's view of the slots that it lends to one plugin's sources. A payload
// costs a quarter as much through them as through gRPC.
type sharedMemory struct {
	data []byte
	mu   sync.Mutex
	free []uint32 // a stack, so that as few pages as possible are ever touched
}

func newSharedMemory(data []byte) *sharedMemory {
	m := &sharedMemory{data: data}
	for slot := range uint32(len(data) / slotBytes) {
		m.free = append(m.free, slot)
	}
	return m
}

// lend returns a receiver with a source's share of slots, or with none. m may be nil.
func (m *sharedMemory) lend(call stream) *slotReceiver {
	r := &slotReceiver{memory: m, call: call}
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		left := max(len(m.free)-sourceSlots, 0)
		r.lent, m.free = slices.Clone(m.free[left:]), m.free[:left]
	}
	return r
}

// A slotReceiver takes one source's payloads from its slots.
type slotReceiver struct {
	memory *sharedMemory
	call   stream
	lent   []uint32
	held   atomic.Int32 // slots whose payloads are not all freed
}

// receive returns the payloads in a slot, which is vacated once all of them are freed.
func (r *slotReceiver) receive(filled *pb.Filled) (payloads []mem.BufferSlice, err error) {
	size := 0
	for _, length := range filled.Lengths {
		size += int(length)
	}
	if !slices.Contains(r.lent, filled.Slot) || size > slotBytes {
		return nil, malformed("it lies outside the source's shared memory")
	}
	data := r.memory.data[int(filled.Slot)*slotBytes:][:slotBytes]
	slot := mem.NewBuffer(&data, heldSlot{r, filled.Slot})
	defer slot.Free()
	from := slot
	// The caller may claim more pages before it fills any, so the plugin must keep a slot.
	if int(r.held.Add(1)) >= len(r.lent) {
		from = mem.SliceBuffer(slices.Clone(data[:size]))
	}
	at := 0
	for _, length := range filled.Lengths {
		payloads = append(payloads, mem.BufferSlice{from.Slice(at, at+int(length))})
		at += int(length)
	}
	return payloads, nil
}

// reclaim lets other sources have the slots.
func (r *slotReceiver) reclaim() {
	if len(r.lent) > 0 {
		r.memory.mu.Lock()
		defer r.memory.mu.Unlock()
		r.memory.free, r.lent = append(r.memory.free, r.lent...), nil
	}
}

// A heldSlot is the pool of a slot's buffer, which thus learns when the last reference is freed.
type heldSlot struct {
	*slotReceiver
	slot uint32
}

func (heldSlot) Get(int) *[]byte { return nil }

func (s heldSlot) Put(*[]byte) {
	s.held.Add(-1)
	tell(s.call, &pb.Frame{Kind: &pb.Frame_Vacated{Vacated: s.slot}})
}

// A slotSender sends one source's payloads, through its slots if it has any.
type slotSender struct {
	call     stream
	memory   []byte
	vacant   chan uint32
	borrowed bool
	filled   *pb.Filled // nil unless a slot is being filled
	room     []byte
}

func newSlotSender(call stream, memory []byte) slotSender {
	return slotSender{call: call, memory: memory, vacant: make(chan uint32, len(memory)/slotBytes)}
}

func (s *slotSender) borrow(slots []uint32) {
	for _, slot := range slots {
		s.vacate(slot)
	}
	s.borrowed = len(s.vacant) > 0
}

// vacate may be called on any goroutine.
func (s *slotSender) vacate(slot uint32) {
	if int(slot) < cap(s.vacant) && len(s.vacant) < cap(s.vacant) {
		s.vacant <- slot
	}
}

func (s *slotSender) sendBuffer(ctx context.Context, payload mem.Buffer) error {
	if s.borrowed && payload.Len() <= slotBytes {
		defer payload.Free()
		return s.send(ctx, [][]byte{payload.ReadOnlyData()})
	}
	if err := s.flush(); err != nil {
		return err
	}
	return s.call.SendMsg(payload)
}

// send joins the parts into one payload.
func (s *slotSender) send(ctx context.Context, parts [][]byte) error {
	size := sizeOf(parts)
	if !s.borrowed || size > slotBytes {
		buffer := buffers.Get(size)
		join(*buffer, parts)
		return s.sendBuffer(ctx, mem.NewBuffer(buffer, buffers))
	}
	if size > len(s.room) {
		if err := s.flush(); err != nil {
			return err
		}
		select {
		case slot := <-s.vacant:
			s.filled, s.room = &pb.Filled{Slot: slot}, s.memory[int(slot)*slotBytes:][:slotBytes]
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	join(s.room, parts)
	s.filled.Lengths, s.room = append(s.filled.Lengths, uint32(size)), s.room[size:]
	return nil
}

// flush hands over the slot that is being filled.
func (s *slotSender) flush() error {
	filled := s.filled
	if s.filled, s.room = nil, nil; filled == nil {
		return nil
	}
	return s.call.SendMsg(&pb.Frame{Kind: &pb.Frame_Filled{Filled: filled}})
}

func join(dst []byte, parts [][]byte) {
	for _, part := range parts {
		dst = dst[copy(dst, part):]
	}
}
