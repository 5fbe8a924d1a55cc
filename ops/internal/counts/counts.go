// Package counts holds the operations that count fields, which need not be numbers.
package counts

import (
	"bytes"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Operations returns the family.
func Operations() []sdk.Operation {
	return []sdk.Operation{
		{Name: "count", Help: "number of values, which may be any text", Text: true,
			New: func(call *sdk.Call) sdk.Accumulator { return &count{call: call} }},
		{Name: "countunique", Help: "number of distinct texts", Text: true, Holistic: true,
			New: func(call *sdk.Call) sdk.Accumulator {
				return &unique{count: count{call: call}, seen: newSet(call), backlog: map[uint32][]byte{}}
			}},
	}
}

type count struct {
	call   *sdk.Call
	counts store.Table[int64]
}

func (c *count) Add(values *sdk.Values) (int, error) {
	if err := c.counts.Grow(c.call, values.NumGroups); err != nil {
		return 0, err
	}
	for row, group := range values.Groups {
		if !c.call.SkipMissing || !sdk.IsMissing(field(values, row)) {
			*c.counts.At(group)++
		}
	}
	return len(values.Groups), nil
}

func (c *count) Result(group int) (float80.Float, error) {
	return float80.FromInt64(*c.counts.At(uint32(group))), nil
}

func field(values *sdk.Values, row int) []byte {
	arg := &values.Args[0]
	return arg.Data[arg.Text[row].Off:][:arg.Text[row].Len]
}

type unique struct {
	count
	seen    *set
	backlog map[uint32][]byte // pieces waiting for their turn, each ended by a NUL
	folded  []byte
}

func (u *unique) Add(values *sdk.Values) (int, error) {
	if err := u.counts.Grow(u.call, values.NumGroups); err != nil {
		return 0, err
	}
	for row, group := range values.Groups {
		text := field(values, row)
		if u.call.SkipMissing && sdk.IsMissing(text) {
			continue
		}
		added, err := u.seen.add(group, u.fold(u.nextPiece(group, text)))
		if err != nil {
			return row, err
		}
		if added {
			*u.counts.At(group)++
		}
	}
	return len(values.Groups), nil
}

// nextPiece keeps an inherited quirk: NULs cut a group's n values into pieces, of which only the
// first n count. So each value lets one piece through.
func (u *unique) nextPiece(group uint32, text []byte) []byte {
	if (len(u.backlog) == 0 || u.backlog[group] == nil) && bytes.IndexByte(text, 0) < 0 {
		return text
	}
	piece, rest, _ := bytes.Cut(append(append(u.backlog[group], text...), 0), []byte{0})
	u.backlog[group] = rest
	return piece
}

func (u *unique) fold(text []byte) []byte {
	if !u.call.IgnoreCase {
		return text
	}
	u.folded = append(u.folded[:0], text...)
	for i, c := range u.folded {
		if c-'A' < 26 {
			u.folded[i] = c - 'A' + 'a'
		}
	}
	return u.folded
}
