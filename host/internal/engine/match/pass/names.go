package pass

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/engine/match/intern"
)

const (
	// A word is known by its first nameLetters, since banks cut names short.
	nameLetters      = 6
	leastNameLetters = 3
	// maxNames bounds the words that are read of one text.
	maxNames = 12

	// labelWords stand before a number, and come and go with it.
	labelWords = "inv invoice invoices no nr num number ref reference re rg rechnung facture fact factura"
	// commonWords are on everybody's statements, and so name nobody even where they are rare.
	commonWords = "the and for from with ltd limited llc llp inc plc corp company group gmbh sarl sons " +
		"payment payments paid pay pmt transfer credit debit direct deposit cheque check card cash bank receipt order " +
		"standing sepa ach wire bacs online bill customer supplier vendor refund " +
		"zahlung überweisung gutschrift lastschrift virement paiement"
)

// names tells whom a text speaks of. A party is the words of a text that hold no digit, and a name
// is a word that both sides use, in few of their parties.
type names struct {
	texts     intern.Texts
	textParty []int32
	spellings intern.Texts
	parties   []party
	// words holds the parties' words, and stems numbers those by their first letters.
	words []int32
	stems intern.Texts
	uses  []wordUse

	labels, common map[string]bool
	split          splitText
	spelling       []byte
}

type party struct {
	// firstWord may be a common one, which words leaves out.
	firstWord int32
	words     span
	// rows counts its rows on each side, and repeats those whose amount another of them has.
	rows, repeats [2]int32
}

type wordUse struct {
	parties, rows [2]int32
	// shared says that both sides use the word, rare that few parties do, and broad that many rows do.
	shared, rare, broad bool
}

func (n *names) reset() {
	n.texts.Reset()
	n.spellings.Reset()
	n.stems.Reset()
	n.textParty, n.parties, n.words = n.textParty[:0], n.parties[:0], n.words[:0]
	if n.labels == nil {
		n.labels, n.common = setOfWords(labelWords), setOfWords(commonWords)
	}
}

func setOfWords(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// partyOf returns the party of a row's text, or none if it has no words.
func (n *names) partyOf(text []byte, side uint8) int32 {
	const mostTexts = 1 << 12 // these only spare the reading of a text that repeats
	if n.texts.Len() == mostTexts {
		n.texts.Reset()
		n.textParty = n.textParty[:0]
	}
	number, isNew := n.texts.Add(text)
	if isNew {
		n.textParty = append(n.textParty, n.readParty(text))
	}
	p := n.textParty[number]
	if p != none {
		n.parties[p].rows[side]++
	}
	return p
}

func (n *names) readParty(text []byte) int32 {
	const longestLabel = 9
	n.split.read(text)
	n.spelling = n.spelling[:0]
	for i := range n.split.words() {
		word := n.split.word(i)
		if !slices.ContainsFunc(word, isDigit) && (len(word) > longestLabel || !n.labels[string(word)]) {
			n.spelling = append(append(n.spelling, word...), ' ')
		}
	}
	if len(n.spelling) == 0 {
		return none
	}
	number, isNew := n.spellings.Add(n.spelling)
	if !isNew {
		return number
	}
	p, from := party{firstWord: none}, len(n.words)
	for word := range bytes.FieldsSeq(n.spelling) {
		stem, letters := 0, 0
		for ; stem < len(word) && letters < nameLetters; letters++ {
			_, size := utf8.DecodeRune(word[stem:])
			stem += size
		}
		id, _ := n.stems.Add(word[:stem])
		if p.firstWord == none {
			p.firstWord = id
		}
		if letters >= leastNameLetters && !n.common[string(word)] && len(n.words)-from < maxNames {
			n.words = append(n.words, id)
		}
	}
	n.words = n.words[:from+len(distinct(n.words[from:]))]
	p.words = span{int32(from), int32(len(n.words))}
	n.parties = append(n.parties, p)
	return number
}

// weigh judges the words once every row is read, and keeps only those that both sides use.
func (n *names) weigh(rows [2]int32) {
	const fewParties, share, spellings = 3, 25, 3
	if n.uses = resize(n.uses, n.stems.Len()); len(n.parties) >= manyRows {
		n.spellings, n.stems = intern.Texts{}, intern.Texts{}
	}
	var parties [2]int32
	for _, p := range n.parties {
		for side, count := range p.rows {
			if count == 0 {
				continue
			}
			parties[side]++
			for _, word := range p.words.of(n.words) {
				n.uses[word].parties[side]++
				n.uses[word].rows[side] += count
			}
		}
	}
	for i := range n.uses {
		u := &n.uses[i]
		u.shared, u.broad = u.parties[0] > 0 && u.parties[1] > 0, isBroad(u.rows, rows)
		// One side may spell a party in several ways.
		left, right := max(fewParties, parties[0]/share), max(fewParties, parties[1]/share)
		u.rare = (u.parties[0] <= left || u.parties[1] <= right) && u.parties[0] <= spellings*left && u.parties[1] <= spellings*right
	}
	for i := range n.parties {
		words := &n.parties[i].words
		words.to = words.from + int32(len(slices.DeleteFunc(words.of(n.words), func(word int32) bool { return !n.uses[word].shared })))
	}
}

// An affinity is what is known of two rows' belonging together.
type affinity int8

const (
	conflict affinity = iota - 1
	unknown
	related
)

// compare finds two parties related if they share a name, and in conflict if instead each has a name
// of its own. Parties that share one name, like sister companies, may yet differ in another word.
func (n *names) compare(a, b int32) affinity {
	x, y := n.parties[a].words.of(n.words), n.parties[b].words.of(n.words)
	ownWords := func(words, others []int32) (sharesName, ownName, ownWord bool) {
		for _, word := range words {
			rare := n.uses[word].rare
			if slices.Contains(others, word) {
				sharesName = sharesName || rare
			} else {
				ownName, ownWord = ownName || rare, true
			}
		}
		return sharesName, ownName, ownWord
	}
	shares, xName, xWord := ownWords(x, y)
	_, yName, yWord := ownWords(y, x)
	switch {
	case xName && yName, xWord && yWord && !shares:
		return conflict
	case shares && (!xWord || !yWord):
		return related
	}
	return unknown
}
