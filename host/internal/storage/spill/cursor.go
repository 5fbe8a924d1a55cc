package spill

import "io"

// A Cursor reads stored records from a file in the order in which they stand.
type Cursor struct {
	file        *File
	offset, end int64   // of what has not been read yet
	blocks      []block // to read after that
	window      []byte  // read but not yet passed
	stored      []byte  // the current record; nil at the end
	buffer      []byte
	readBytes   int
	err         error
}

// Records returns a cursor over a file that holds nothing but the results of Record.Append.
func (f *File) Records() *Cursor {
	return &Cursor{file: f, end: f.Size(), readBytes: mostReadBytes}
}

// Next returns the next record, valid until the following call, or io.EOF.
func (c *Cursor) Next() (Record, error) {
	switch {
	case c.next():
		return load(c.stored), nil
	case c.err != nil:
		return Record{}, c.err
	}
	return Record{}, io.EOF
}

func (c *Cursor) next() bool {
	for len(c.window) < headerBytes || len(c.window) < storedSize(c.window) {
		if !c.refill() {
			c.stored = nil
			return false
		}
	}
	size := storedSize(c.window)
	c.stored, c.window = c.window[:size], c.window[size:]
	return true
}

// refill moves the window on so that it starts with the record of which it held only a part.
func (c *Cursor) refill() bool {
	need := headerBytes
	if len(c.window) >= headerBytes {
		need = storedSize(c.window)
	}
	c.offset -= int64(len(c.window))
	if c.offset == c.end && len(c.blocks) > 0 {
		c.offset, c.end, c.blocks = c.blocks[0].offset, c.blocks[0].end, c.blocks[1:]
	}
	left := c.end - c.offset
	if c.window = nil; left == 0 || c.err != nil {
		return false
	}
	if left < int64(need) {
		c.err = diskError(io.ErrUnexpectedEOF)
		return false
	}
	if c.window = c.file.Held(c.offset, left); len(c.window) < need {
		c.window, c.err = c.file.View(c.offset, int(min(int64(max(need, c.readBytes)), left)), &c.buffer)
	}
	c.offset += int64(len(c.window))
	return c.err == nil
}
