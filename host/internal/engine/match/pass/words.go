package pass

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/engine/match/intern"
	"github.com/tieout/tieout/host/internal/job"
)

const (
	// leastMention is the fewest letters and digits of a reference that is looked for in texts.
	leastMention = 4
	// maxMentionWords is the most words over which a text may spread one reference.
	maxMentionWords = 32
)

// words holds a group's references, and finds them in texts.
type words struct {
	references intern.Texts
	// lengths has, for each side, a bit for the length of each of its references, modulo 64.
	lengths [2]uint64
	longest int
	// someLackDigits says that a text without digits could name one of a side's references.
	someLackDigits [2]bool

	split    splitText
	keys     intern.Texts
	seen     intern.Values
	dayKeys  intern.Values
	postings postings
}

func (w *words) reset(g *Group) {
	w.references.Reset()
	w.dayKeys.Reset()
	w.lengths, w.longest, w.someLackDigits = [2]uint64{}, 0, [2]bool{}
	for i := range g.Rows {
		r := &g.Rows[i]
		r.reference = none
		if letters := w.split.read(g.bytes(r.Reference)); len(letters) > 0 {
			r.reference, _ = w.references.Add(letters)
			w.lengths[r.Side] |= 1 << (len(letters) % 64)
			w.longest = max(w.longest, len(letters))
			w.someLackDigits[r.Side] = w.someLackDigits[r.Side] || !isDigit(letters[len(letters)-1]) && !slices.ContainsFunc(letters, isDigit)
		}
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// asciiLetters has each letter in lower case, each digit, and a space for the rest of ASCII.
const asciiLetters = "                                                0123456789      " +
	" abcdefghijklmnopqrstuvwxyz      abcdefghijklmnopqrstuvwxyz     "

// A splitText is a text's letters and digits in lower case, divided into words.
type splitText struct {
	letters []byte
	// bounds has the start of each word, and then the end of the last.
	bounds []int32
}

func (s *splitText) words() int { return len(s.bounds) - 1 }

func (s *splitText) word(i int) []byte { return s.letters[s.bounds[i]:s.bounds[i+1]] }

// read splits a text and returns its letters and digits. A byte that is not UTF-8 counts as a
// letter, so that references in another encoding stay apart.
func (s *splitText) read(text []byte) []byte {
	letters, bounds, start := s.letters[:0], append(s.bounds[:0], 0), 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c < utf8.RuneSelf && asciiLetters[c] != ' ':
			letters = append(letters, asciiLetters[c])
			continue
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(text[i:])
			if i += size - 1; size == 1 {
				letters = append(letters, c)
				continue
			}
			if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
				letters = utf8.AppendRune(letters, unicode.ToLower(unicode.ToUpper(r)))
				continue
			}
		}
		if len(letters) > start {
			start = len(letters)
			bounds = append(bounds, int32(start))
		}
	}
	if len(letters) > start {
		bounds = append(bounds, int32(len(letters)))
	}
	s.letters, s.bounds = letters, bounds
	return letters
}

// appendMentions appends the references that some consecutive whole words of a side's text spell.
func (w *words) appendMentions(keys []int32, side uint8, text []byte) []int32 {
	lengths := w.lengths[job.Right-side]
	if lengths == 0 || len(text) < leastMention || !w.someLackDigits[job.Right-side] && !slices.ContainsFunc(text, isDigit) {
		return keys
	}
	letters, bounds := w.split.read(text), w.split.bounds
	for i, from := range bounds {
		for _, to := range bounds[i+1 : min(i+1+maxMentionWords, len(bounds))] {
			length := int(to - from)
			if length > w.longest {
				break
			}
			if lengths>>(length%64)&1 == 0 {
				continue
			}
			if key := w.references.Find(letters[from:to]); key != none && utf8.RuneCount(letters[from:to]) >= leastMention {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (m *Matcher) mentionedInText(id int32, keys []int32) []int32 {
	r := &m.Rows[id]
	return distinct(m.words.appendMentions(keys, r.Side, m.bytes(r.Text)))
}

// mentionedAnywhere also reads the row's reference as a text, since payers write in either.
func (m *Matcher) mentionedAnywhere(id int32, keys []int32) []int32 {
	r := &m.Rows[id]
	if r.reference != none && len(m.words.references.Text(r.reference)) < int(r.Reference.Len) {
		keys = m.words.appendMentions(keys, r.Side, m.bytes(r.Reference))
		keys = slices.DeleteFunc(keys, func(key int32) bool { return key == r.reference })
	}
	return m.mentionedInText(id, keys)
}
