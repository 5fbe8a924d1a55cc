package match

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// ErrAltered says that an earlier result is not as it was written.
var ErrAltered = errors.New("it was changed after it was written, perhaps by a spreadsheet; run that period again")

// A Manifest is what a result says of its open items, so that a later match can verify and read them.
// Stored results hold it as JSON, so it may only grow.
type Manifest struct {
	// Accepted sums the accepted differences of the result and of all that it carried forward.
	Accepted string       `json:"accepted"`
	Left     openManifest `json:"left"`
	Right    openManifest `json:"right"`
}

type openManifest struct {
	// Columns are the source's, as it named them. Reference and Text count them from 1; 0 is none.
	Columns   []string `json:"columns"`
	Reference int      `json:"reference"`
	Text      int      `json:"text"`
	// Apostrophes says that some cell looks guarded for a spreadsheet, but came so from its source.
	Apostrophes bool `json:"apostrophes,omitempty"`
	// SHA256 covers the cells of the table of open items, the accepted sum and the columns.
	SHA256 string `json:"sha256"`
}

func (m *Manifest) side(side int) *openManifest {
	return [...]*openManifest{job.Left: &m.Left, job.Right: &m.Right}[side]
}

func newOpenManifest(l layout) openManifest {
	m := openManifest{Reference: l.Reference + 1, Text: l.Text + 1}
	for _, name := range l.Names {
		m.Columns = append(m.Columns, strings.ToValidUTF8(name, "\uFFFD"))
	}
	return m
}

// A digest hashes a table of open items.
type digest struct {
	hash        hash.Hash
	buffer      []byte
	apostrophes bool
}

func (m *Manifest) newDigest(side int) *digest {
	d, open := &digest{hash: sha256.New()}, m.side(side)
	for _, text := range append([]string{m.Accepted, strconv.Itoa(side), strconv.Itoa(open.Reference), strconv.Itoa(open.Text)}, open.Columns...) {
		d.add([]byte(text))
	}
	return d
}

// add takes a cell, less the apostrophes that may have been put there to guard a spreadsheet.
func (d *digest) add(cell []byte) {
	const enough = 32 << 10
	for isGuarded(cell) {
		cell, d.apostrophes = cell[1:], true
	}
	if d.buffer = pack.Append(d.buffer, cell); len(d.buffer) > enough {
		d.hash.Write(d.buffer)
		d.buffer = d.buffer[:0]
	}
}

func (d *digest) sum() string {
	d.hash.Write(d.buffer)
	return hex.EncodeToString(d.hash.Sum(nil))
}

func isGuarded(cell []byte) bool {
	return len(cell) > 1 && cell[0] == '\'' && bytes.IndexByte([]byte("=+-@\t\r"), cell[1]) >= 0
}

// CarryResult adds one side's open items from an earlier result, whose table is in.
func (e *Engine) CarryResult(ctx context.Context, side int, in *table.Input, m *Manifest) error {
	const sourceColumn, rowColumn, itemColumn, dateColumn, amountColumn = 0, 1, 2, 3, 4
	open, added := m.side(side), len(openColumns())
	accepted, err := decimal.Parse([]byte(m.Accepted))
	if err != nil || len(in.Columns) != added+len(open.Columns) || min(open.Reference, open.Text) < 0 || max(open.Reference, open.Text) > len(open.Columns) {
		return in.Wrap(ErrAltered)
	}
	c, err := e.newCarrier(side, layout{open.Columns, open.Reference - 1, open.Text - 1})
	if err != nil {
		return err
	}
	e.prior.Accepted = accepted
	d, cells := m.newDigest(side), [][]byte(nil)
	for _, name := range in.Columns {
		d.add([]byte(name))
	}
	err = eachRow(ctx, in, func(chunk *table.Chunk, i int) error {
		cells = appendCells(cells[:0], chunk, i)
		for at, cell := range cells {
			if d.add(cell); !open.Apostrophes && isGuarded(cell) {
				cells[at] = cell[1:]
			}
		}
		r, readErr := c.read(chunk, i, amountColumn, dateColumn)
		number, numberErr := strconv.ParseInt(string(cells[rowColumn]), 10, 64)
		id, ok := parseItem(string(cells[itemColumn]))
		if cmp.Or(readErr, numberErr) != nil || !ok || id.side() != side {
			return ErrAltered
		}
		r.number, r.origin.item = number, id
		return c.add(r, string(cells[sourceColumn]), cells[added:])
	})
	if err == nil && d.sum() != open.SHA256 {
		return in.Wrap(ErrAltered)
	}
	return cmp.Or(err, c.writer.flush())
}

// manifest describes a result's tables of open items.
func (e *Engine) manifest(ctx context.Context, tables [2]sdk.Table) ([]byte, error) {
	m := &Manifest{Accepted: e.prior.Accepted.Add(e.tally.Statement.Accepted).String()}
	err := spill.Each(ctx, e.space.Workers(), len(tables), func(_, side int) (err error) {
		*m.side(side) = newOpenManifest(e.prior.Layouts[side])
		d := m.newDigest(side)
		for _, column := range tables[side].Columns {
			d.add([]byte(column.Name))
		}
		reader, err := tables[side].Open(ctx)
		if err != nil {
			return err
		}
		var batch sdk.Batch
		for err == nil {
			batch.Reset()
			err = reader.Read(ctx, &batch)
			for _, cell := range batch.Cells {
				d.add(batch.Data[cell.Off : cell.Off+cell.Len])
			}
		}
		if m.side(side).SHA256, m.side(side).Apostrophes = d.sum(), d.apostrophes; errors.Is(err, io.EOF) {
			err = nil
		}
		return errors.Join(err, reader.Close())
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(m)
}
