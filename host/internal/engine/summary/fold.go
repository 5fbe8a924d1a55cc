package summary

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A Fold accumulates one side's results for every key.
//
// Workers parse and hash their chunks freely. Each key then belongs to one shard, whose table and
// lanes of accumulators take the chunks in order, each behind a sequencer of its own. So a key's values
// are added in input order while many chunks are in the pipeline.
type Fold struct {
	*Plan
	*layout
	in     *table.Input
	side   int
	labels []string
	parser number.Parser
	// runOn is set if a number could continue through the separator of text records.
	runOn    bool
	typed    bool // chunks have vectors
	shards   []*shard
	scratch  []*scratch // of each worker
	overflow *overflow  // nil if every key stays in memory

	wideMu sync.Mutex
	wide   keyWarning
}

type shard struct {
	keyOrder table.Sequencer
	keyTable
	firsts    []int64 // the data record, from 0, that brought each key
	spellings keyList // each key as it was first written, if case is ignored

	codes codeMap

	laneOrder    []table.Sequencer
	accumulators []sdk.Accumulator // of each result
	values       []float80.Float   // once complete: every result of each key in turn

	exactOrder table.Sequencer
	exact      [][]exactTotals // by operand and key
}

// scratch is what one worker derives from a chunk.
type scratch struct {
	keySlots   []int
	keys       keyBatch
	spelling   []byte
	args       []sdk.Arg             // of each operand
	wide       [][]wideCell          // of each operand, beside its floats
	currencies [][]notation.Currency // of each operand and row, if there can be any
	rows       int                   // in each of args

	inOrder       []uint32   // 0, 1, 2 and so on
	shardRows     [][]uint32 // ascending
	groups, fresh []uint32
	kept          []uint32
	picked        [2]sdk.Arg
	values        sdk.Values

	memos    []memo // of each operand
	recalled []memoEntry

	// For typed chunks:
	codes      *sdk.Vector // the keys, if they are codes
	keyVectors []sdk.Vector
	text       table.Chunk
	firstSlots []int // 0, 1, 2 and so on, for each field of the key
}

// Fold binds the plan to one side's header and subscribes to its chunks.
func (p *Plan) Fold(side int, in *table.Input) (*Fold, error) {
	const bytesPerResult, bytesPerAccumulator = 512, 256 // roughly
	if err := p.guard.Reserve(int64(len(p.Results)) * int64(bytesPerResult+bytesPerAccumulator*(p.shardCount()+p.workers))); err != nil {
		return nil, err
	}
	l, err := p.bind(side, in)
	if err != nil {
		return nil, in.Wrap(err)
	}
	f := &Fold{Plan: p, layout: l, in: in, side: side, labels: p.Labels(in.Labels()), scratch: make([]*scratch, p.workers)}
	f.parser = number.Parser{Point: p.locale.Point, SkipMissing: p.OmitMissing}
	f.runOn = p.canRunOn(in)
	for range p.shardCount() {
		f.shards = append(f.shards, f.newShard())
	}
	if f.typed = f.takesVectors(); f.typed {
		in.SubscribeTyped(f, l.columns...)
	} else {
		in.Subscribe(f, l.columns...)
	}
	return f, nil
}

func (p *Plan) canRunOn(in *table.Input) bool {
	separator, ok := TextSeparator(in)
	return ok && (&number.Parser{Point: p.locale.Point}).CanRunOn(separator)
}

// maxShards is as many as an entry's item can name.
const maxShards = 16

// shardCount is 1 while the sequencers of one shard are enough to keep every worker busy, since
// assigning rows to shards costs about as much as adding them.
func (p *Plan) shardCount() int {
	const fewWorkers = 4
	if len(p.By) == 0 || p.workers <= fewWorkers {
		return 1
	}
	return min(p.workers/2, maxShards)
}

func (f *Fold) newShard() *shard {
	s := &shard{laneOrder: make([]table.Sequencer, len(f.lanes)), accumulators: make([]sdk.Accumulator, len(f.Results))}
	s.exact = make([][]exactTotals, len(f.operands))
	for _, lane := range f.lanes {
		var siblings []sdk.Accumulator
		for _, r := range lane {
			s.accumulators[r] = f.operations[r].New(&sdk.Call{
				Param: f.params[r], IgnoreCase: f.IgnoreCase, SkipMissing: f.OmitMissing,
				Siblings: slices.Clip(siblings), Reserve: f.reserve,
			})
			siblings = append(siblings, s.accumulators[r])
		}
	}
	return s
}

func (f *Fold) reserve(bytes int64) error {
	if f.overflow != nil {
		f.overflow.reserved.Add(bytes)
	}
	return f.guard.Reserve(bytes)
}

// Consume folds a chunk as far as its first fault.
func (f *Fold) Consume(c *table.Chunk) error {
	w := f.scratchFor(c.Worker)
	// This has the guard look at what grows in steps too small to announce.
	if err := f.guard.Reserve(int64(len(c.Data) + c.Len())); err != nil {
		return err
	}
	if f.WarnOfKeys && f.in.Columns != nil {
		f.noteWideRecord(c)
	}
	rows, first, err := f.read(c, w)
	if err != nil {
		return err
	}
	w.rows = rows
	w.assignShards(rows)
	for i, s := range f.shards {
		if err := f.foldShard(c, w, s, w.shardRows[i], &first); err != nil {
			return cmp.Or(first.err, err)
		}
	}
	return first.err
}

// read readies the operands and the keys of a chunk's rows, as far as its first fault.
func (f *Fold) read(c *table.Chunk, w *scratch) (rows int, first fault, err error) {
	if w.codes = nil; f.typed && c.Len() > 0 {
		if f.readVectors(c, w) {
			if len(f.key) > 0 {
				err = f.loadTypedKeys(c, w)
			}
			return c.Len(), first, err
		}
		c = w.asText(c, c.Vectors, len(f.in.Columns))
	}
	if rows, first = f.readOperands(c, w); len(f.key) > 0 {
		err = w.keys.load(f, c, w.keySlots, rows)
	}
	return rows, first, err
}

func (f *Fold) scratchFor(worker int) *scratch {
	if f.scratch[worker] == nil {
		n := len(f.operands)
		w := &scratch{
			args: make([]sdk.Arg, n), wide: make([][]wideCell, n), currencies: make([][]notation.Currency, n),
			memos: make([]memo, n), shardRows: make([][]uint32, len(f.shards)),
		}
		for _, column := range f.key {
			w.keySlots, w.firstSlots = append(w.keySlots, f.in.Slot(column)), append(w.firstSlots, len(w.firstSlots))
		}
		f.scratch[worker] = w
	}
	return f.scratch[worker]
}

// assignShards shares out a chunk's rows among the shards.
func (w *scratch) assignShards(rows int) {
	shards := w.shardRows
	if len(shards) == 1 {
		for len(w.inOrder) < rows {
			w.inOrder = append(w.inOrder, uint32(len(w.inOrder)))
		}
		shards[0] = w.inOrder[:rows]
		return
	}
	for i := range shards {
		shards[i] = shards[i][:0]
	}
	for row, hash := range w.keys.hashes[:rows] {
		// The hash is stirred again, so that a shard's keys still spread over its whole table.
		to := uint64(hash*0x9E3779B1) * uint64(len(shards)) >> 32
		shards[to] = append(shards[to], uint32(row))
	}
}

// foldShard takes a shard's rows through its sequencers. A lane stays shut after a fault, but the other
// lanes still run, as one of them may have an earlier fault.
func (f *Fold) foldShard(c *table.Chunk, w *scratch, s *shard, rows []uint32, first *fault) (err error) {
	if err := s.keyOrder.Enter(c); err != nil {
		return err
	}
	if err := f.numberKeys(c, w, s, rows); err != nil {
		return err
	}
	w.values.NumGroups = len(s.firsts)
	s.keyOrder.Leave(c)
	if f.overflow != nil {
		if rows, err = f.divert(c, w, rows); err != nil {
			return err
		}
	}
	w.values.Groups = w.groups
	if f.Exact {
		if err := s.exactOrder.Enter(c); err != nil {
			return err
		}
		if err := f.addExact(w, s, rows); err != nil {
			return err
		}
		s.exactOrder.Leave(c)
	}

	for i, lane := range f.lanes {
		if first.err != nil && first.row == 0 && first.result <= lane[0] {
			break // nothing can come earlier
		}
		w.pick(f.uses[lane[0]], rows)
		if err := s.laneOrder[i].Enter(c); err != nil {
			return err
		}
		found := f.add(c, s, lane, &w.values, rows)
		if *first = first.or(found); found.err == nil {
			s.laneOrder[i].Leave(c)
		}
	}
	return nil
}

func (f *Fold) add(c *table.Chunk, s *shard, lane []int, values *sdk.Values, rows []uint32) (first fault) {
	if len(rows) == 0 {
		return first
	}
	for _, r := range lane {
		if at, err := s.accumulators[r].Add(values); err != nil {
			row := int(rows[min(at, len(rows)-1)])
			first = first.or(fault{row, r, c.Fail(row, -1, fmt.Errorf("%s: %w", f.labels[r], err))})
		}
	}
	return first
}

// pick sets w.values.Args to some rows of some operands.
func (w *scratch) pick(operands []int, rows []uint32) {
	w.values.Args = w.values.Args[:0]
	for i, operand := range operands {
		arg := w.args[operand]
		if picked := &w.picked[i]; len(rows) < w.rows {
			arg.Numbers.Packed = pickRows(&picked.Numbers.Packed, arg.Numbers.Packed, rows)
			arg.Text = pickRows(&picked.Text, arg.Text, rows)
		}
		w.values.Args = append(w.values.Args, arg)
	}
}

func pickRows[T any](buffer *[]T, column []T, rows []uint32) []T {
	if len(column) == 0 {
		return nil
	}
	picked := sized(*buffer, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	*buffer = picked
	return picked
}
