package rowdiff

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
)

// A Kind is what became of a row.
type Kind int

// A one-sided kind plus a side gives that side's kind.
const (
	Paired Kind = iota
	OnlyLeft
	OnlyRight
	DuplicateLeft
	DuplicateRight
	kinds
)

// A Match is a row, or a pair of rows, as an Observer sees it. It is valid only during the call.
type Match struct {
	Kind Kind
	// Row counts each side's data records from 0. Cells starts with the key and has the carried
	// columns. Both mean nothing for a side that the Kind leaves out.
	Row   [2]int64
	Cells [2][][]byte
}

// Has reports whether the match has a row of the given side.
func (m *Match) Has(side int) bool {
	return m.Kind == Paired || m.Kind == OnlyLeft+Kind(side) || m.Kind == DuplicateLeft+Kind(side)
}

// An Observer is told of matches, on several workers at once and in no particular order.
type Observer func(worker int, m *Match) error

// A judge compares the rows that one worker's resolver brings together, and stores the findings.
//
// A finding has its row's number for Hi. That of a pair has the right row's number for Lo, and as
// data the count and the indexes of the mismatching cells, and then both rows, the left one after
// its length. Any other has the row's cells.
type judge struct {
	*Engine
	worker          int
	trustsBytes     bool
	tally           tally
	match           Match
	mismatches      []int
	scratch, folded []byte
}

// judge returns a worker's judge, which is made when it is first needed.
func (e *Engine) judge(worker int) *judge {
	if e.judges[worker] != nil {
		return e.judges[worker]
	}
	j := &judge{Engine: e, worker: worker, trustsBytes: !e.sidesDiffer(), tally: newTally(e.shown)}
	j.match.Cells = [2][][]byte{make([][]byte, len(e.columns)), make([][]byte, len(e.columns))}
	e.judges[worker] = j
	return j
}

func (j *judge) load(side int, row storedRow) {
	j.match.Row[side] = row.number
	pack.Split(j.match.Cells[side], row.cells)
}

// announce tells the observer of the loaded match, and reports whether it belongs in the row diff.
// A sample narrows only what starts from a unique left key.
func (j *judge) announce(kind Kind, identity []byte) (wanted bool, err error) {
	j.match.Kind = kind
	if j.observer != nil {
		err = j.observer(j.worker, &j.match)
	}
	unsampled := j.sample != nil && kind <= OnlyLeft && !j.sample.holds(identity)
	return err == nil && !j.spec.MatchOnly && !unsampled, err
}

// couple judges two rows whose keys no other row has.
func (j *judge) couple(identities [2][]byte, rows [2]storedRow) error {
	if bytes.Equal(identities[job.Left], identities[job.Right]) {
		return j.pair(identities[job.Left], rows[job.Left], rows[job.Right])
	}
	if err := j.oneSided(job.Left, identities[job.Left], rows[job.Left]); err != nil {
		return err
	}
	return j.oneSided(job.Right, identities[job.Right], rows[job.Right])
}

func (j *judge) pair(identity []byte, left, right storedRow) error {
	if j.trustsBytes && bytes.Equal(left.cells, right.cells) {
		return nil
	}
	j.load(job.Left, left)
	j.load(job.Right, right)
	if wanted, err := j.announce(Paired, identity); !wanted {
		return err
	}
	if j.compare(); len(j.mismatches) == 0 {
		return nil
	}
	j.tally.Found[Paired]++
	j.checkText(job.Left, left)
	j.checkText(job.Right, right)

	w := j.findings[Paired].Writer(j.worker)
	room, err := w.Begin(binary.MaxVarintLen32*(len(j.mismatches)+2) + len(left.cells) + len(right.cells))
	if err != nil {
		return err
	}
	room = binary.AppendUvarint(room[:0], uint64(len(j.mismatches)))
	for _, column := range j.mismatches {
		room = binary.AppendUvarint(room, uint64(column))
	}
	room = append(pack.Append(room, left.cells), right.cells...)
	w.Commit(uint64(left.number), uint64(right.number), len(room))
	return nil
}

// compare lists the compared columns in which the loaded pair differs.
func (j *judge) compare() {
	j.mismatches = j.mismatches[:0]
	for i := j.keys; i < j.shown; i++ {
		left, right, rule := j.match.Cells[job.Left][i], j.match.Cells[job.Right][i], j.columns[i].rule
		if string(left) == string(right) && (j.trustsBytes || !rule.SidesDiffer()) {
			continue
		}
		if !rule.exact {
			equal, err := rule.Equal(left, right)
			if err != nil {
				j.tally.refuse(&refusal{Row: j.match.Row, Column: i, Reason: err.Error()})
			}
			if equal {
				continue
			}
		}
		j.mismatches = append(j.mismatches, i)
		j.tally.Columns[i].Mismatches++
		j.tally.Columns[i].Diagnosis.Add(rule.Rule, left, right)
	}
}

func (j *judge) oneSided(side int, identity []byte, row storedRow) error {
	stored, err := j.single(OnlyLeft+Kind(side), side, identity, row)
	if err != nil || !stored && !j.spec.MatchOnly {
		return err
	}
	return j.noteLookalike(side)
}

func (j *judge) duplicate(side int, identity []byte, row storedRow) error {
	_, err := j.single(DuplicateLeft+Kind(side), side, identity, row)
	return err
}

func (j *judge) single(kind Kind, side int, identity []byte, row storedRow) (stored bool, err error) {
	j.load(side, row)
	j.tally.Found[kind]++
	wanted, err := j.announce(kind, identity)
	if !wanted {
		j.tally.Unsampled[kind]++
		return false, err
	}
	j.checkText(side, row)
	err = j.findings[kind].Writer(j.worker).Add(uint64(row.number), 0, row.cells)
	return err == nil, err
}

// checkText notes the first reported row of each side that is not valid UTF-8.
func (j *judge) checkText(side int, row storedRow) {
	if row.number >= j.tally.FirstInvalid[side] || isASCII(row.cells) {
		return
	}
	if slices.ContainsFunc(j.match.Cells[side][:j.shown], func(cell []byte) bool { return !utf8.Valid(cell) }) {
		j.tally.FirstInvalid[side] = row.number
	}
}

func isASCII(text []byte) bool {
	var high uint64
	for ; len(text) >= 8; text = text[8:] {
		high |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		high |= uint64(c)
	}
	return high&0x8080808080808080 == 0
}
