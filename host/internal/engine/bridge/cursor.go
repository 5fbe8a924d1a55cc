package bridge

import (
	"context"
	"encoding/binary"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A cursor merges the partial records into bridges, in report order. A measure with no groups has
// one bridge even if there are no rows.
type cursor struct {
	*Engine
	ctx    context.Context
	merger spill.Merger
	more   bool // the merger is at a record

	// These describe the current bridge. place counts bridges from 1.
	place, index int
	name         sdk.Key
	aggregate
	listed int // how many of its contributions have been read
}

func (e *Engine) newCursor(ctx context.Context) *cursor {
	c := &cursor{Engine: e, ctx: ctx, index: -1}
	c.merger.Start(e.partials, 0)
	c.advance()
	return c
}

func (c *cursor) advance() { c.more = c.merger.NextUntil(c.ctx) }

// current returns the body of the merger's record, if that is of the current bridge and a given kind.
func (c *cursor) current(wanted byte) (decoder, bool) {
	if !c.more {
		return nil, false
	}
	name, kind, body := splitPartial(c.merger.Data)
	return body, kind == wanted && string(name) == string(c.name)
}

// nextBridge reports whether there is another bridge. Any failure shows in close.
func (c *cursor) nextBridge() bool {
	for _, unread := c.current(contributionRecord); unread; _, unread = c.current(contributionRecord) {
		c.advance()
	}
	next := len(c.measures)
	if c.more {
		next = int(binary.BigEndian.Uint32(c.merger.Data))
		name, _, _ := splitPartial(c.merger.Data)
		c.name = append(c.name[:0], name...)
	}
	for empty := c.index + 1; empty < next; empty++ {
		if len(c.measures[empty].by) == 0 {
			next, c.name = empty, bridgeName(c.name, empty)
		}
	}
	c.place, c.index, c.aggregate, c.listed = c.place+1, next, aggregate{}, 0
	for body, ok := c.current(aggregateRecord); ok; body, ok = c.current(aggregateRecord) {
		c.merge(body)
		c.advance()
	}
	return next < len(c.measures) && c.merger.Err() == nil
}

func (c *cursor) measure() *measure { return &c.measures[c.index] }

func (c *cursor) group() (group []string) {
	for field := range c.name[measureBytes:].Fields() {
		group = append(group, string(field))
	}
	return group
}

// nextContribution reads the next of those that the bridge is to list.
func (c *cursor) nextContribution(into *contribution) bool {
	body, ok := c.current(contributionRecord)
	if !ok || c.listed == c.measure().top {
		return false
	}
	into.decode(body)
	c.listed++
	c.advance()
	return true
}

func (c *cursor) close() error { return c.merger.Close() }
