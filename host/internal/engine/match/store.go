package match

import (
	"encoding/binary"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A line is what every result shows of a row.
type line struct {
	item   item
	day    int32
	reason pass.Reason // of an open row
	source int
	number int
	// note is set only in a match.
	amount, reference, text, note []byte
}

func (g *group) appendLine(dst []byte, index int32, r *row, reason pass.Reason, note string) []byte {
	m := g.members[index]
	side := m.item.side()
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(dst, uint64(m.item)), uint32(r.day))
	dst = binary.AppendUvarint(binary.AppendUvarint(append(dst, byte(reason)), uint64(max(r.origin.source, side))), uint64(r.number))
	dst = appendDecimal(dst, r.amount, r.blank)
	layout := &g.prior.Layouts[side]
	dst = pack.Append(pack.Append(dst, cellAt(r.cells, layout.Reference)), cellAt(r.cells, layout.Text))
	return append(binary.AppendUvarint(dst, uint64(len(note))), note...)
}

// appendDecimal packs a decimal's text.
func appendDecimal(dst []byte, d decimal.Decimal, blank bool) []byte {
	if blank {
		return append(dst, 0)
	}
	var buffer [32]byte
	return pack.Append(dst, d.AppendString(buffer[:0]))
}

func (l *line) cut(stored []byte) (rest []byte) {
	l.item, l.day, l.reason = item(binary.LittleEndian.Uint64(stored)), int32(binary.LittleEndian.Uint32(stored[8:])), pass.Reason(stored[12])
	l.source, rest = pack.CutNumber(stored[13:])
	l.number, rest = pack.CutNumber(rest)
	l.amount, rest = pack.Cut(rest)
	l.reference, rest = pack.Cut(rest)
	l.text, rest = pack.Cut(rest)
	l.note, rest = pack.Cut(rest)
	return rest
}

// A match or a suggestion is stored as a heading and its lines. A long one takes several records,
// each with the heading, which the low half of Lo counts from 0.
type heading struct {
	// kind is the number of a match's pass, or a suggestion's reason.
	kind       int
	difference []byte
	group      sdk.Key // of a suggestion
}

func (h *heading) cut(stored []byte) (lines []byte) {
	h.kind, lines = pack.CutNumber(stored)
	h.difference, lines = pack.Cut(lines)
	h.group, lines = pack.Cut(lines)
	return lines
}

func startsSet(r spill.Record) bool { return uint32(r.Lo) == 0 }

// A rowSet is a match or a suggestion on its way to a sorter.
type rowSet struct {
	kind int
	rows []int32
	// sequence orders sets that start with the same row.
	sequence int
	group    sdk.Key
	note     func(i int) string
	reasons  []pass.Reason
}

// storeSet sorts a set by its first row, or after all others if that is a right row. It returns the
// set's difference, and how many of its rows are left rows.
func (g *group) storeSet(out *spill.Writer, set rowSet) (difference decimal.Decimal, left int, err error) {
	var r row
	var hi uint64
	lines := g.lines[:0]
	g.breaks = g.breaks[:0]
	for i, index := range set.rows {
		side, reason, note := g.load(index, &r), pass.NoCandidate, ""
		if i == 0 {
			difference = decimal.New(0, r.amount.Scale())
			hi = uint64(side)<<sideShift | g.position(side, &r)
		}
		if side == job.Left {
			difference, left = difference.Add(r.amount), left+1
		} else {
			difference = difference.Sub(r.amount)
		}
		if set.note != nil {
			note = set.note(i)
		}
		if set.reasons != nil {
			reason = set.reasons[index]
		}
		if lines = g.appendLine(lines, index, &r, reason, note); len(lines) > (len(g.breaks)+1)*blockBytes || i == len(set.rows)-1 {
			g.breaks = append(g.breaks, len(lines))
		}
	}
	head := pack.Append(appendDecimal(binary.AppendUvarint(g.record[:0], uint64(set.kind)), difference, false), set.group)
	g.lines, g.record = lines, head
	from := 0
	for part, to := range g.breaks {
		room, err := out.Begin(len(head) + to - from)
		if err != nil {
			return difference, left, err
		}
		n := copy(room, head)
		out.Commit(hi, uint64(set.sequence)<<32|uint64(part), n+copy(room[n:], lines[from:to]))
		from = to
	}
	return difference, left, nil
}

func (g *group) storeMatch(t *tally, number int, rows []int32, note func(int) string) error {
	difference, left, err := g.storeSet(g.out[matchesSorter], rowSet{kind: number, rows: rows, note: note})
	g.statement.Accepted = g.statement.Accepted.Add(difference)
	counts := t.pass(number)
	counts.Matches, counts.LeftRows, counts.RightRows = counts.Matches+1, counts.LeftRows+int64(left), counts.RightRows+int64(len(rows)-left)
	return err
}

// storeOpen stores each open row as its line, its group's key and its cells, and then the suggestions.
func (g *group) storeOpen(t *tally) error {
	var r row
	g.reasons = append(g.reasons[:0], make([]pass.Reason, len(g.members))...)
	for index, reason := range g.matcher.Open() {
		side := g.load(index, &r)
		g.reasons[index] = reason
		g.statement.Open[side] = g.statement.Open[side].Add(r.amount)
		t.Sides[side].OpenMagnitude = t.Sides[side].OpenMagnitude.Add(r.amount.Abs())
		if reason == pass.OppositeSign {
			t.OppositeSigns++
		}
		g.record = append(pack.Append(g.appendLine(g.record[:0], index, &r, reason, ""), g.key), r.cells...)
		if err := g.out[openSorter+side].Add(g.position(side, &r), 0, g.record); err != nil {
			return err
		}
	}
	sequence := 0
	for reason, rows := range g.matcher.Suggestions() {
		set := rowSet{kind: int(reason), rows: rows, sequence: sequence, group: g.key, reasons: g.reasons}
		if _, _, err := g.storeSet(g.out[suggestionsSorter], set); err != nil {
			return err
		}
		sequence++
		t.Suggestions++
		t.SuggestedRows += int64(len(rows))
	}
	return nil
}

// storeStatement sorts a group's statement by its key, which is followed by a mark that sorts before
// any further field, the amounts, and the key's length.
func (g *group) storeStatement() error {
	if len(g.spec.By) == 0 {
		return nil
	}
	var start [16]byte
	copy(start[:], g.key)
	g.record = append(append(g.record[:0], g.key...), 0, 0)
	for _, amount := range g.statement.amounts() {
		g.record = amount.Append(g.record)
	}
	g.record = binary.LittleEndian.AppendUint32(g.record, uint32(len(g.key)))
	return g.out[statementsSorter].Add(binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), g.record)
}

func loadStatement(stored []byte) (key sdk.Key, s statement) {
	length := binary.LittleEndian.Uint32(stored[len(stored)-4:])
	rest := stored[length+2:]
	for _, amount := range s.amounts() {
		*amount, rest = decimal.Decode(rest)
	}
	return stored[:length], s
}
