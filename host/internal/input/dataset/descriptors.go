package dataset

import (
	"errors"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/input/location"
)

// mostIdle is how many files stay open though nobody is reading them.
const mostIdle = 4

// descriptors keeps the files that are being read open, and a few that just were.
type descriptors struct {
	mu   sync.Mutex
	open []*descriptor // oldest first
}

type descriptor struct {
	file  *file
	bytes location.Bytes
	users int
}

// acquire returns a file's bytes, which stay open until release is called.
func (c *descriptors) acquire(f *file, open func() (location.Bytes, error)) (_ location.Bytes, release func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.open, func(d *descriptor) bool { return d.file == f })
	if at < 0 {
		c.closeIdle()
		opened, err := open()
		if err != nil {
			return nil, nil, err
		}
		at, c.open = len(c.open), append(c.open, &descriptor{file: f, bytes: opened})
	}
	d := c.open[at]
	d.users++
	return d.bytes, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		d.users--
	}, nil
}

func (c *descriptors) closeIdle() {
	idle := 0
	for i, d := range slices.Backward(c.open) {
		if d.users > 0 {
			continue
		}
		if idle++; idle >= mostIdle {
			_ = d.bytes.Close() // it was only read
			c.open = slices.Delete(c.open, i, i+1)
		}
	}
}

func (c *descriptors) closeAll() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.open {
		err = errors.Join(err, d.bytes.Close())
	}
	c.open = nil
	return err
}
