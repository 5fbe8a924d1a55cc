package plan

import (
	"context"

	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A Part is one of the things that a job computes. Its errors name the side where there is one.
type Part interface {
	// Bind resolves the part's columns in one side's header and subscribes to them.
	Bind(side int, in *table.Input) error
	// Complete is called once a side has been read, the left side first.
	Complete(ctx context.Context, side int) error
	// Report adds the part's result, which stays readable until the plan's space is closed.
	Report(ctx context.Context, run *result.Run) error
}

// Partitioned is a Part whose rows can be shared out by key among processes, each with a plan of
// its own and one worker. The process that reports calls Bind, but scans nothing.
type Partitioned interface {
	Part
	// Split takes the place of Bind in a process that scans some of one side. It calls finish
	// after the scan. The other side is only described, or nil if it could not be opened.
	Split(inputs [2]*table.Input, side int, to Exchange) (finish func(context.Context) error, err error)
	// Reduce prepares for one partition's records, which arrive in input order.
	Reduce(inputs [2]*table.Input, keep Receiver) (Reducer, error)
	// Gather takes the place of Complete, and receives all that the other processes kept.
	Gather(channel int, r spill.Record) error
}

// Channels is how many channels a part has to number its kinds of record with.
const Channels = 16

// A Receiver takes a record, which is valid only during the call.
type Receiver = func(channel int, r spill.Record) error

// An Exchange is where a split sends records.
type Exchange struct {
	// Shuffle and Route send a record to the partition that its Hi selects. Route drops the Hi.
	Shuffle, Route Receiver
	// Keep sends it to Gather.
	Keep Receiver
}

// A Reducer is one part's work on one partition.
type Reducer struct {
	Take Receiver
	// Finish returns a *DataError for a fault in the data.
	Finish func(context.Context) error
	// FindsFaults asks for Finish even after a split has failed, since it may meet an earlier fault.
	FindsFaults bool
}

// A DataError is a fault that a Reducer found, with its place in the order in which one process
// would have met it.
type DataError struct {
	Side int
	// Completing says that it arose after the side was read, for the key that began at Record.
	// Otherwise an sdk.InputError within Err places it.
	Completing bool
	Record     int64
	Err        error
}

func (e *DataError) Error() string { return e.Err.Error() }
func (e *DataError) Unwrap() error { return e.Err }

// A Broadcaster is a Partitioned part with data that only the reporting process can read.
type Broadcaster interface {
	// Broadcast is called there once both sides are bound.
	Broadcast() ([]byte, error)
	// Receive comes before Split or Reduce. Exactly one split is the one that sends its rows.
	Receive(data []byte, sendsRows bool) error
}

// A Sampler is a Partitioned part whose processes must agree on a seed and on a sample of keys.
type Sampler interface {
	// Sampled reports whether the left keys must be seen before the split.
	Sampled() bool
	// SendSampleKeys takes the place of Split in that earlier scan.
	SendSampleKeys(inputs [2]*table.Input, send func(spill.Record) error) (finish func(context.Context) error, err error)
	TakeSampleKey(spill.Record) error
	Draw(context.Context) (Sample, error)
	Share(seed uint64, sample Sample)
}

// A Sample says which keys were drawn.
type Sample = rowdiff.Sample
