package spark

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A manifest is all that a stage knows, besides what earlier stages left in the work folder.
type manifest struct {
	Job        job.Job
	Paths      [2]string
	Described  [2]table.Description
	Folder     Folder
	Seed       uint64
	Tasks      []task         // in input order, the left side's first
	Broadcasts map[int][]byte // by part
	Buckets    int
	// LeftOnly is set if the right side cannot be opened, and all that matters is whether the left
	// has an error to report first.
	LeftOnly bool
}

// forStages returns what the stages need of a job. Each has one core and spills to its own machine,
// and the secrets of sinks and of Spark stay behind.
func forStages(j *job.Job, plugins []string) job.Job {
	pins := maps.Clone(j.Pins)
	maps.DeleteFunc(pins, func(name, _ string) bool {
		return !slices.ContainsFunc(plugins, func(path string) bool { return registry.PluginName(path) == name })
	})
	staged := *j
	staged.Pins, staged.Resources = pins, job.Resources{Workers: 1, Memory: j.Resources.Memory}
	staged.Sources, staged.Outputs, staged.Spark, staged.Settings = [2]job.Source{}, nil, nil, nil
	return staged
}

// A task reads one side: all of it, or the records that start in a range of bytes.
type task struct {
	Side     int
	Whole    bool
	From, To int64
	First    bool // From is known to be a record boundary
}

// A probing says where a task's records began and ended, counting from that beginning.
type probing struct {
	Start  int64
	End    table.Position
	Failed bool
}

// A chain is every task's true place in its source.
type chain struct {
	Ranges []table.Range
	// Tasks from Needed on come after an error, and have nothing to do.
	Needed int
	Sample plan.Sample
}

// An outcome is a split or reduce task's report.
type outcome struct {
	Reading table.Reading
	// Shuffled counts the records sent or received, which must come to the same.
	Shuffled int64
	Fault    *fault
}

// A fault is an error in the data. It is a task's result rather than its failure, so that the one
// reported can be the one that a local run meets first.
type fault struct {
	Side       int
	Completing bool
	Record     int64
	Part       int
	Message    hint.Message
	Refused    bool
}

// newFault places an error at its own record, or failing that at the given one.
func newFault(side int, err error, record int64) *fault {
	if located := (*sdk.InputError)(nil); errors.As(err, &located) && located.Record > 0 {
		record = located.Record
	}
	return &fault{Side: side, Record: record, Message: hint.Describe(err), Refused: errors.Is(err, sdk.ErrRefused)}
}

// restated is a fault as an error again.
type restated struct{ *fault }

func (e restated) Error() string        { return e.Message[0].Text }
func (e restated) Is(target error) bool { return e.Refused && target == sdk.ErrRefused }

func (f *fault) err() error { return hint.Advise(restated{f}, f.Message[1:]) }

// or returns the earlier of two faults, either of which may be nil.
func (f *fault) or(other *fault) *fault {
	if f == nil || other == nil {
		return cmp.Or(f, other)
	}
	// Records are read in order for all parts at once; keys are completed one part at a time.
	order := func(f *fault) [4]int64 {
		if f.Completing {
			return [4]int64{int64(f.Side), 1, int64(f.Part), f.Record}
		}
		return [4]int64{int64(f.Side), 0, f.Record, int64(f.Part)}
	}
	if a, b := order(f), order(other); slices.Compare(b[:], a[:]) < 0 {
		return other
	}
	return f
}

// partitioned returns a plan's parts, and the one among them that samples keys, if any.
func partitioned(p *plan.Plan) (parts []plan.Partitioned, sampler plan.Sampler, err error) {
	for _, part := range p.Parts {
		able, ok := part.(plan.Partitioned)
		if !ok {
			return nil, nil, errors.New("this job cannot run on Spark")
		}
		if parts = append(parts, able); sampler == nil {
			sampler, _ = part.(plan.Sampler)
		}
	}
	return parts, sampler, nil
}

// channelsOf gives a part its own numbering of a receiver's channels.
func channelsOf(part int, receive Receiver) Receiver {
	return func(channel int, r spill.Record) error { return receive(part*plan.Channels+channel, r) }
}
