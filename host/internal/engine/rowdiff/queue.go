package rowdiff

import (
	"io"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A rowQueue holds one key's left rows: one as a rule, but any number where repeats pair off.
// All are pushed before any is popped, and it is ready for reuse once pop has returned io.EOF.
type rowQueue struct {
	file   *spill.File // the older rows, once there are many
	older  *spill.Cursor
	newer  []byte
	popped int
}

func (q *rowQueue) push(space *spill.Space, row storedRow) (err error) {
	const heldBytes = 64 << 10
	if len(q.newer) > heldBytes {
		if q.file == nil {
			q.file = space.NewFile()
		}
		_, err = q.file.Write(q.newer)
		q.newer = q.newer[:0]
	}
	q.newer = spill.Record{Hi: uint64(row.number), Data: row.cells}.Append(q.newer)
	return err
}

// pop returns the oldest row, valid until the next call.
func (q *rowQueue) pop() (storedRow, error) {
	if q.file != nil {
		if q.older == nil {
			q.older = q.file.Records()
		}
		if record, err := q.older.Next(); err != io.EOF {
			return storedRow{int64(record.Hi), record.Data}, err
		}
		q.file.Discard()
		q.file, q.older = nil, nil
	}
	if q.popped == len(q.newer) {
		q.newer, q.popped = q.newer[:0], 0
		return storedRow{}, io.EOF
	}
	record, rest, err := spill.CutRecord(q.newer[q.popped:])
	q.popped = len(q.newer) - len(rest)
	return storedRow{int64(record.Hi), record.Data}, err
}
