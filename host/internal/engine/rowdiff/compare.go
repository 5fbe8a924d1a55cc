package rowdiff

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A comparer is one worker's state. It compares the rows that are brought together, and stores and
// counts the findings.
type comparer struct {
	*Engine
	id int
	// skipsIdentical is set if a pair with equal bytes needs no further look.
	skipsIdentical bool
	tally          tally
	match          Match
	mismatches     []int
	longest        [2][]int // by column, in characters

	// ordered is the kind whose findings now come in order, and gather in block; otherwise kinds.
	ordered Kind
	block   []byte
	// allASCII is set while the rows at hand are known to be so.
	allASCII bool
	scratch  []byte
	amounts  []sdk.Packed
}

func (e *Engine) worker(id int) *comparer {
	if e.workers[id] == nil {
		e.workers[id] = &comparer{
			Engine: e, id: id, tally: newTally(e.layout), match: Match{Cells: e.newCells()}, ordered: kinds,
			skipsIdentical: !e.sidesDiffer() && !e.Sums() && len(e.stored[job.Left]) == len(e.stored[job.Right]),
			longest:        [2][]int{make([]int, e.compared), make([]int, e.compared)},
		}
	}
	return e.workers[id]
}

// mergeTallies adds what the workers have counted to the engine's tally.
func (e *Engine) mergeTallies() {
	for _, w := range e.workers {
		if w != nil {
			e.tally.merge(&w.tally)
		}
	}
	clear(e.workers)
}

// inOrder runs a function that makes findings of one kind in the order of their rows, among rows
// that no other such call reaches. They need no sorting.
func (c *comparer) inOrder(kind Kind, find func() error) error {
	c.ordered, c.block = kind, c.block[:0]
	err := find()
	if c.ordered = kinds; err != nil {
		return err
	}
	return c.findings[kind].Writer(c.id).AddBlock(c.block)
}

func (c *comparer) store(kind Kind, r spill.Record) error {
	if kind == OnlyLeft || kind == OnlyRight {
		if err := c.looseHashes[kind-OnlyLeft].add(c.id, r.Lo); err != nil {
			return err
		}
	}
	if kind != c.ordered {
		return c.findings[kind].Writer(c.id).Add(r.Hi, r.Lo, r.Data)
	}
	c.block = r.Append(c.block)
	return nil
}

func (c *comparer) load(side int, row storedRow) {
	c.match.Row[side] = row.number
	pack.Split(c.match.Cells[side], row.cells)
}

// announce tells the observer of the loaded match, and reports whether it counts in the row diff.
func (c *comparer) announce(kind Kind, identity []byte) (counts bool, err error) {
	c.match.Kind, c.match.Grouping = kind, c.groupingOf(identity)
	if c.observer != nil {
		err = c.observer(c.id, &c.match)
	}
	return err == nil && c.match.Grouping == 0, err
}

// sampled reports whether a left key is to be compared.
func (c *comparer) sampled(identity []byte) bool { return c.sample == nil || c.sample.holds(identity) }

// candidates takes two rows whose keys no other row has.
func (c *comparer) candidates(identities [2][]byte, rows [2]storedRow) error {
	if bytes.Equal(identities[job.Left], identities[job.Right]) {
		return c.pair(identities[job.Left], rows[job.Left], rows[job.Right])
	}
	if err := c.single(OnlyLeft, job.Left, identities[job.Left], rows[job.Left]); err != nil {
		return err
	}
	return c.single(OnlyRight, job.Right, identities[job.Right], rows[job.Right])
}

func (c *comparer) pair(identity []byte, left, right storedRow) error {
	sampled := c.sampled(identity)
	if sampled && c.groupingOf(identity) == 0 {
		c.tally.SampledPairs++
	}
	if c.skipsIdentical && bytes.Equal(left.cells, right.cells) {
		return nil
	}
	c.load(job.Left, left)
	c.load(job.Right, right)
	if counts, err := c.announce(Paired, identity); !counts || !sampled || c.spec.MatchOnly {
		return err
	}
	if c.Sums() {
		c.compareSums(&left, &right)
	} else {
		c.compareCells()
	}
	if len(c.mismatches) == 0 {
		return nil
	}
	c.tally.Found[Paired]++
	c.checkText(job.Left, left)
	c.checkText(job.Right, right)
	c.scratch = appendPair(c.scratch[:0], c.mismatches, left.cells, right.cells)
	return c.store(Paired, spill.Record{Hi: uint64(left.number), Lo: uint64(right.number), Data: c.scratch})
}

// compareCells lists the compared columns in which the loaded pair differs.
func (c *comparer) compareCells() {
	c.mismatches = c.mismatches[:0]
	lefts, rights := c.match.Cells[job.Left], c.match.Cells[job.Right]
	for i := 0; c.nullable && i < c.compared; i++ {
		if len(lefts[i])+len(rights[i]) == 0 && (lefts[i] == nil) != (rights[i] == nil) {
			c.nullAgainstEmpty(i)
		}
	}
	nulls := len(c.mismatches)
	for i := c.keys; i < c.compared; i++ {
		if string(lefts[i]) != string(rights[i]) || c.columns[i].rule.SidesDiffer() {
			c.compareCell(i, lefts[i], rights[i])
		}
	}
	if nulls > 0 {
		slices.Sort(c.mismatches)
	}
}

func (c *comparer) nullAgainstEmpty(column int) {
	switch {
	case c.nullsDiffer(&c.columns[column]):
		c.mismatch(column).Diagnosis.AddNullAndEmpty()
	case c.seesNulls(&c.columns[column]):
		c.tally.NullsAgainstEmpty++
	}
}

func (c *comparer) compareCell(column int, left, right []byte) {
	rules := &c.columns[column].columnRules
	if !rules.rule.Exact() {
		equal, err := rules.rule.Equal(left, right)
		if err != nil {
			c.tally.fail(c.refusal(column, err))
		}
		if equal && rules.named != "" && !bytes.Equal(left, right) {
			c.tally.Columns[column].Diagnosis.Accept(rules.rule, left, right)
		}
		if equal {
			return
		}
	}
	c.mismatch(column).Diagnosis.Add(rules.rule, left, right)
}

func (c *comparer) mismatch(column int) *columnTally {
	c.mismatches = append(c.mismatches, column)
	c.tally.Columns[column].Mismatches++
	return &c.tally.Columns[column]
}

// single takes a one-sided row or a duplicate. A sample narrows only those on the left alone.
func (c *comparer) single(kind Kind, side int, identity []byte, row storedRow) error {
	if c.observer != nil {
		c.load(side, row)
	} else {
		c.match.Row[side] = row.number
		pack.Split(c.match.Cells[side][:c.keys], row.cells)
	}
	if counts, err := c.announce(kind, identity); !counts {
		return err
	}
	if c.tally.Found[kind]++; kind == OnlyLeft && !c.sampled(identity) {
		c.tally.Unsampled++
		return nil
	}
	finding := spill.Record{Hi: uint64(row.number), Data: row.cells}
	c.checkKey(side)
	if kind < DuplicateLeft {
		finding.Lo = c.looseHash(side)
	}
	switch {
	case !c.spec.MatchOnly:
		c.checkText(side, row)
	case kind < DuplicateLeft:
		finding.Data = pack.Prefix(row.cells, c.keys) // for the diagnosis of keys
		c.checkCells(side, row.number, c.keys)
	default:
		return nil
	}
	return c.store(kind, finding)
}

// checkText notes the first reported row of each side that is not valid UTF-8.
func (c *comparer) checkText(side int, row storedRow) {
	if !c.allASCII && row.number < c.tally.Sides[side].FirstInvalid && !isASCII(row.cells) {
		c.load(side, row)
		c.checkCells(side, row.number, c.compared)
	}
}

// checkCells is checkText for the first cells of the loaded row.
func (c *comparer) checkCells(side int, row int64, cells int) {
	first := &c.tally.Sides[side].FirstInvalid
	if row < *first && slices.ContainsFunc(c.match.Cells[side][:cells], func(cell []byte) bool { return !utf8.Valid(cell) }) {
		*first = row
	}
}

func isASCII(text []byte) bool {
	var high uint64
	for ; len(text) >= 32; text = text[32:] {
		high |= binary.LittleEndian.Uint64(text) | binary.LittleEndian.Uint64(text[8:]) | binary.LittleEndian.Uint64(text[16:]) | binary.LittleEndian.Uint64(text[24:])
	}
	for ; len(text) >= 8; text = text[8:] {
		high |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		high |= uint64(c)
	}
	return high&0x8080808080808080 == 0
}
