package summary

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// Warnings warns of what the strict rules let through though the file's author can hardly have
// meant it: a key that holds a byte order mark or a carriage return, and so does not match the one
// that it looks like, and a record with more fields than the header.
func (f *Fold) Warnings() []string { return f.keyWarnings().texts() }

func (all keyWarnings) texts() (texts []string) {
	for _, w := range all {
		if w.Warning != "" {
			texts = append(texts, w.Warning)
		}
	}
	return texts
}

// A keyWarning is about the least key, or the first record, of its kind. The zero value is none.
type keyWarning struct {
	Key     []byte
	Warning string
}

// keyWarnings has one of each kind.
type keyWarnings [3]keyWarning

// keepLeast takes another keyWarning of the same kind if that comes first.
func (s *keyWarning) keepLeast(other keyWarning) {
	if other.Warning != "" && (s.Warning == "" || bytes.Compare(other.Key, s.Key) < 0) {
		*s = other
	}
}

// noteWideRecord looks for a record in which an unquoted separator may have shifted the fields.
func (f *Fold) noteWideRecord(c *table.Chunk) {
	width := len(f.in.Columns)
	row := slices.IndexFunc(c.Rows, func(row sdk.Row) bool { return int(row.Width) > width })
	if row < 0 {
		return
	}
	warning := c.Fail(row, -1, fmt.Errorf("it has %d fields but the header has %d; a separator inside a value, as in 1,234.50, "+
		"shifts the fields unless the value is quoted", c.Rows[row].Width, width))
	f.wideMu.Lock()
	defer f.wideMu.Unlock()
	f.wide.keepLeast(keyWarning{binary.BigEndian.AppendUint64(nil, uint64(c.Number(row))), f.in.Name() + ": " + warning.Error()})
}

func (f *Fold) keyWarnings() keyWarnings {
	found := keyWarnings{2: f.wide}
	for i, hidden := range [][2]string{{"\xef\xbb\xbf", "a byte order mark"}, {"\r", "a carriage return"}} {
		if key, ok := f.findKey([]byte(hidden[0])); ok {
			found[i] = keyWarning{key, fmt.Sprintf("%s: the key %s holds %s, which counts as part of it; the format delimited reads such files",
				f.in.Name(), f.showKey(key), hidden[1])}
		}
	}
	return found
}

// findKey returns the least key that holds some text.
func (f *Fold) findKey(text []byte) (least []byte, found bool) {
	for _, s := range f.shards {
		for group := range s.keys.len() {
			if key := f.spellingsOf(s).at(group); bytes.Contains(key, text) && (!found || bytes.Compare(key, least) < 0) {
				least, found = key, true
			}
		}
	}
	return least, found
}
