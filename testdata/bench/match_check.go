package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
)

// A match that is less exact than this, or that finds less, has not done the job.
const leastPrecision, leastRecall = 0.99, 0.85

// A coverage sees that a result lists every row of a reconciliation once.
type coverage struct {
	rows reconciliation
	seen [2][]bool
}

func (r reconciliation) newCoverage() coverage {
	return coverage{r, [2][]bool{make([]bool, len(r[left])), make([]bool, len(r[right]))}}
}

// take returns the posting on a line of a side's file, with the right side's amount negated, so
// that the postings of a match add up to zero.
func (c coverage) take(side int, line string) (posting, error) {
	n, err := strconv.Atoi(line)
	if n -= 2; err != nil || side < 0 || n < 0 || n >= len(c.seen[side]) || c.seen[side][n] {
		return posting{}, fmt.Errorf("row %q is unknown or listed twice", line)
	}
	c.seen[side][n] = true
	p := c.rows[side][n]
	p.cents *= 1 - 2*side
	return p, nil
}

func (c coverage) complete() error {
	for side, seen := range c.seen {
		if n := slices.Index(seen, false); n >= 0 {
			return fmt.Errorf("row %d of the %s side is neither matched nor open", n+2, sideNames[side])
		}
	}
	return nil
}

// checkJoins checks what matchSQL wrote.
func (r reconciliation) checkJoins(folder string) error {
	const leftRow, rightRow = 0, 6
	c, pairs := r.newCoverage(), 0
	_, err := eachRow(filepath.Join(folder, "joined.csv"), ',', func(_ int, row []string) (err error) {
		var pair [2]posting
		for side, line := range []string{row[leftRow], row[rightRow]} {
			if line != "" && err == nil {
				pair[side], err = c.take(side, line)
			}
		}
		if err != nil || row[leftRow] == "" || row[rightRow] == "" {
			return err
		}
		pairs++
		return checkBalance(pair[:])
	})
	if err == nil && pairs < len(r[right])/2 {
		return fmt.Errorf("only %d of %d rows of the statement are joined", pairs, len(r[right]))
	}
	return errors.Join(err, c.complete())
}

// checkMatch checks tieout's files and statement.
func (r reconciliation) checkMatch(folder string) error {
	c := r.newCoverage()
	var matches [][]posting
	_, err := eachRow(filepath.Join(folder, "out", "comparison_matches.csv"), ',', func(_ int, row []string) error {
		const match, side, line = 0, 2, 4
		if row[match] != strconv.Itoa(len(matches)) || matches == nil {
			matches = append(matches, nil)
		}
		p, err := c.take(slices.Index(sideNames[:], row[side]), row[line])
		matches[len(matches)-1] = append(matches[len(matches)-1], p)
		return err
	})
	var summary struct{ Match map[string]any }
	if err := errors.Join(err, readJSON(filepath.Join(folder, "stdout"), &summary)); err != nil {
		return err
	}
	for side, name := range sideNames {
		total, open := 0, 0
		for n, p := range r[side] {
			if total += p.cents; !c.seen[side][n] {
				open += p.cents
			}
		}
		for key, cents := range map[string]int{name + "_total": total, "open_" + name + "_amount": open} {
			if stated, _ := summary.Match[key].(string); math.Round(100*number(stated)) != float64(cents) {
				return fmt.Errorf("%s is %q, want %s", key, stated, appendCents(nil, cents))
			}
		}
		_, err := eachRow(filepath.Join(folder, "out", "comparison_open_"+name+".csv"), ',', func(_ int, row []string) error {
			const line = 1
			_, err := c.take(side, row[line])
			return err
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(c.complete(), r.checkQuality(matches))
}

func checkBalance(match []posting) error {
	total := 0
	for _, p := range match {
		if total += p.cents; p.account != match[0].account {
			return fmt.Errorf("the match of %v crosses accounts", match[0])
		}
	}
	if total != 0 {
		return fmt.Errorf("the match of %v is out by %d cents", match[0], total)
	}
	return nil
}

// checkQuality counts a match as right if the rows that it takes from each payment balance among
// themselves. It could find the rows of every payment whose two sides agree.
func (r reconciliation) checkQuality(matches [][]posting) error {
	type tally struct{ cents, rows, banked int }
	payments := map[int]tally{}
	for side, postings := range r {
		for _, p := range postings {
			t := payments[p.payment]
			payments[p.payment] = tally{t.cents + p.cents*(1-2*side), t.rows + 1, t.banked + side}
		}
	}
	findable := func(t tally) bool { return t.cents == 0 && t.banked > 0 }
	var matched, correct, possible, found float64
	for _, t := range payments {
		if findable(t) {
			possible += float64(t.rows)
		}
	}
	for _, match := range matches {
		if err := checkBalance(match); err != nil {
			return err
		}
		parts, wanted := map[int]int{}, 0
		for _, p := range match {
			if parts[p.payment] += p.cents; findable(payments[p.payment]) {
				wanted++
			}
		}
		matched += float64(len(match))
		if !slices.ContainsFunc(match, func(p posting) bool { return parts[p.payment] != 0 }) {
			correct, found = correct+float64(len(match)), found+float64(wanted)
		}
	}
	if correct < leastPrecision*matched || found < leastRecall*possible {
		return fmt.Errorf("the precision is %.4f and the recall %.4f, want %v and %v", correct/matched, found/possible, leastPrecision, leastRecall)
	}
	return nil
}
