package pass

import (
	"math"
	"slices"
	"time"

	"github.com/tieout/tieout/host/internal/engine/match/intern"
	"github.com/tieout/tieout/host/internal/job"
)

// evidence is what the default passes read out of a group's references and texts.
type evidence struct {
	of []clues
	// quoted holds the rows' numbers.
	quoted []int32

	names   names
	numbers intern.Values
	// numberRows counts, for each number, the rows of each side that quote it.
	numberRows [][2]int32
	isOpen     []bool // for each number, whether an open row has it as its reference
	rows       [2]int32
	times      []int32 // for each party and then each reference, all 0 between uses
	// years are the numbers that may be a date's rather than a document's.
	firstYear, lastYear uint64

	prefixes intern.Texts
	series   []series // two for each prefix, one for each side
	quotable [2][]int32
}

// clues are one row's evidence.
type clues struct {
	party int32
	// number is the one that identifies the row's reference within its series.
	number, series int32
	// numbers are all that the reference and the text quote.
	numbers span
	// namesDocument says that the row quotes a number such as the other side's references have.
	namesDocument bool
	// namesSeveral says that it quotes several open documents, and so is not taken for one of them.
	namesSeveral bool
	// peers counts the rows of its side, open or not, that have its amount, itself included.
	peers int32
	// recurs says that its party or reference has its amount again and again, which amount then numbers.
	recurs bool
	amount int32
}

// A series is the references of one side that start with the same letters.
type series struct {
	least, most   uint64
	rows, matched int32
	// quotable says that the other side is known to quote the series, or that it is too soon to tell.
	quotable bool
}

func (m *Matcher) gatherEvidence() {
	e := &m.evidence
	e.of, e.quoted, e.numberRows, e.series, e.rows = resize(e.of, len(m.Rows)), e.quoted[:0], e.numberRows[:0], e.series[:0], [2]int32{}
	e.numbers.Reset()
	e.prefixes.Reset()
	e.names.reset()
	e.findYears(m.Rows)
	for id := range m.Rows {
		r, c := &m.Rows[id], &e.of[id]
		e.rows[r.Side]++
		from := len(e.quoted)
		c.party, c.number, c.series = e.names.partyOf(m.bytes(r.Text), r.Side), none, none
		if e.readNumbers(m.bytes(r.Reference), true); len(e.quoted) > from {
			c.number = e.quoted[len(e.quoted)-1]
			c.series = e.addToSeries(m.words.references.Text(r.reference), r.Side, e.numbers.List[c.number])
		}
		e.readNumbers(m.bytes(r.Text), false)
		e.quoted = e.quoted[:from+len(distinct(e.quoted[from:]))]
		c.numbers = span{int32(from), int32(len(e.quoted))}
		for _, number := range c.numbers.of(e.quoted) {
			e.numberRows[number][r.Side]++
		}
	}
	e.names.weigh(e.rows)
	m.findRecurringAmounts()
}

func (e *evidence) findYears(rows []Row) {
	first, last := int32(NoDay), int32(-NoDay)
	for i := range rows {
		if day := rows[i].Day; day != NoDay {
			first, last = min(first, day), max(last, day)
		}
	}
	year := func(day int32) uint64 { return uint64(time.Unix(int64(day)*24*60*60, 0).UTC().Year()) }
	if e.firstYear, e.lastYear = 1990, 2050; first <= last {
		e.firstYear, e.lastYear = year(first)-1, year(last)+1
	}
}

// readNumbers adds the runs of three digits or more in a cell, less their leading zeros. A year
// counts only as the sole digits of a reference.
func (e *evidence) readNumbers(cell []byte, isReference bool) {
	const leastNumber = 100
	runs, year := 0, uint64(0)
	for i := 0; i < len(cell); i++ {
		if cell[i]-'0' > 9 {
			continue
		}
		value := uint64(0)
		for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
			value = value*10 + uint64(cell[i]-'0') // past 19 digits this is a hash, which serves as well
		}
		if runs++; value >= e.firstYear && value <= e.lastYear {
			year = value
		} else if value >= leastNumber {
			e.addNumber(value)
		}
	}
	if isReference && runs == 1 && year > 0 {
		e.addNumber(year)
	}
}

func (e *evidence) addNumber(value uint64) {
	number := e.numbers.Add(value)
	if e.quoted = append(e.quoted, number); int(number) == len(e.numberRows) {
		e.numberRows = append(e.numberRows, [2]int32{})
	}
}

func (e *evidence) addToSeries(reference []byte, side uint8, number uint64) int32 {
	letters := 0
	for letters < len(reference) && reference[letters]-'0' > 9 {
		letters++
	}
	prefix, isNew := e.prefixes.Add(reference[:letters])
	if isNew {
		e.series = append(e.series, series{least: math.MaxUint64}, series{least: math.MaxUint64})
	}
	s := &e.series[2*prefix+int32(side)]
	s.least, s.most, s.rows = min(s.least, number), max(s.most, number), s.rows+1
	return 2*prefix + int32(side)
}

// holds reports whether a number could be of the series, though of an earlier or later period.
func (s *series) holds(number uint64) bool {
	const leastMargin = 100
	margin := max(s.most-s.least, leastMargin)
	return number >= s.least/2 && number/2 <= s.most && number+margin >= s.least && number <= s.most+margin
}

// findDocumentNumbers learns, from the matches that references and numbers have made, which series
// the other side quotes, and marks the open rows that quote one.
func (m *Matcher) findDocumentNumbers() {
	const fewRows, leastShare, leastMatched = 20, 50, 10 // one in so many
	e := &m.evidence
	for _, id := range m.taken {
		if s := e.of[id].series; s != none {
			e.series[s].matched++
		}
	}
	e.quotable = [2][]int32{e.quotable[0][:0], e.quotable[1][:0]}
	for i := range e.series {
		s, rows := &e.series[i], e.rows[i%2]
		if s.quotable = s.rows > 0 && (rows < fewRows || s.rows*leastShare >= rows && s.matched*leastMatched >= s.rows); s.quotable {
			e.quotable[i%2] = append(e.quotable[i%2], int32(i))
		}
	}
	for side, rows := range m.open {
		for _, id := range rows {
			c := &e.of[id]
			for _, number := range c.numbers.of(e.quoted) {
				if number == c.number && e.series[c.series].matched == 0 && e.rows[side] >= fewRows {
					continue // a code of its own side's
				}
				for _, s := range e.quotable[1-side] {
					// A number that recurs is a mandate's or a customer's, or a standing order's old one.
					c.namesDocument = c.namesDocument || e.numberRows[number][side] == 1 && e.series[s].holds(e.numbers.List[number])
				}
			}
		}
	}
}

// isBroad reports whether so many of each side's rows have something that it tells them little apart.
func isBroad(having, all [2]int32) bool {
	const fewRows, share = 12, 10
	return having[0] > max(fewRows, all[0]/share) || having[1] > max(fewRows, all[1]/share)
}

func (m *Matcher) numberOf(id int32) int32 { return m.evidence.of[id].number }

// numbersOf lists the numbers that a row quotes, but for those that are on very many rows.
func (m *Matcher) numbersOf(id int32, keys []int32) []int32 {
	e := &m.evidence
	for _, number := range e.of[id].numbers.of(e.quoted) {
		if rows := e.numberRows[number]; rows[0] > 0 && rows[1] > 0 && !isBroad(rows, e.rows) {
			keys = append(keys, number)
		}
	}
	return keys
}

// documentNumbersOf is numbersOf without those that recur on both sides.
func (m *Matcher) documentNumbersOf(id int32, keys []int32) []int32 {
	return slices.DeleteFunc(m.numbersOf(id, keys), func(number int32) bool {
		rows := m.evidence.numberRows[number]
		return rows[job.Left] > 1 && rows[job.Right] > 1
	})
}
