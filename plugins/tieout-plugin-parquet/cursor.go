package main

// A cursor is a place in a page of a column with no lists. A copy reads on from the same place.
type cursor struct {
	page               *page
	rows               int // that are left
	definitions, codes rleDecoder
	value              int // position of the next value
}

func newCursor(p *page) cursor {
	return cursor{page: p, rows: p.entries, definitions: p.definitions, codes: p.codes}
}

// skip returns how many of the rows had a value.
func (c *cursor) skip(rows int) (values int, err error) {
	if values, err = c.definitions.count(rows, c.page.leaf.maxDefinition); err != nil {
		return 0, err
	}
	if c.rows, c.value = c.rows-rows, c.value+values; c.page.dictionary != nil {
		err = c.codes.skip(values)
	}
	return values, err
}

// A segment is the rows of one page that go into one batch.
type segment struct {
	cursor
	values int
}

// take cuts the next rows off. The taker releases the page.
func (c *cursor) take(rows int) (s segment, err error) {
	s.cursor, s.rows = *c, rows
	s.values, err = c.skip(rows)
	c.page.users.Add(1)
	return s, err
}

// textBytes is about the length of the text of the next rows, if it may be long.
func (c *cursor) textBytes(rows int) int {
	p, levels := c.page, c.definitions
	values, _ := levels.count(rows, p.leaf.maxDefinition) // the page's levels have been checked
	switch {
	case p.dictionary != nil:
		return p.dictionary.textBytes(c.codes, values)
	case p.leaf.width == 0:
		return int(p.offsets[c.value+values] - p.offsets[c.value])
	}
	return values * p.leaf.width
}
