package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
)

// An answer is what a job must produce: groups for a summary, counts for a diff.
type answer struct {
	Groups []group
	Counts counts
}

func (j job) answer() answer {
	if j.ledger {
		return answer{Counts: j.counts()}
	}
	return answer{Groups: j.summarise()}
}

// eachRow visits the rows below a file's header, and returns their number.
func eachRow(path string, separator rune, visit func(index int, row []string) error) (rows int, err error) {
	err = reading(path, func(file io.Reader) error {
		r := csv.NewReader(bufio.NewReaderSize(file, 1<<20))
		r.Comma, r.ReuseRecord = separator, true
		_, err := r.Read()
		for err == nil {
			var row []string
			if row, err = r.Read(); err == nil {
				err = visit(rows, row)
				rows++
			}
		}
		if err == io.EOF {
			return nil
		}
		return err
	})
	return rows, err
}

func countRows(path string) (int, error) {
	return eachRow(path, ',', func(int, []string) error { return nil })
}

// checkReport compares a report in the layout of tieout compare with the right groups.
func (a answer) checkReport(path string, separator rune) error {
	rows, err := eachRow(path, separator, func(i int, row []string) error {
		if i < len(a.Groups) && !a.Groups[i].matches(row) {
			return fmt.Errorf("row %d is %q, want %v", i+1, row, a.Groups[i])
		}
		return nil
	})
	if err == nil && rows != len(a.Groups) {
		return fmt.Errorf("the report has %d rows, want %d", rows, len(a.Groups))
	}
	return err
}

func (g group) matches(row []string) bool {
	if g.Key != "" {
		if row[0] != g.Key {
			return false
		}
		row = row[1:]
	}
	before, after, presence := g.Sides[left], g.Sides[right], "matched"
	if len(before) == 0 {
		presence = "added"
	} else if len(after) == 0 {
		presence = "removed"
	}
	// After the presence come a rank and its state, then a block for each operation.
	const lead, block = 3, 6
	results := max(len(before), len(after))
	if len(row) != lead+block*results || row[0] != presence {
		return false
	}
	for i := range results {
		cells, ok := row[lead+block*i:], false
		switch presence {
		case "added":
			ok = cells[0] == "" && near(cells[1], after[i], 1) && cells[3] == "not_matched"
		case "removed":
			ok = near(cells[0], before[i], 1) && cells[1] == "" && cells[3] == "not_matched"
		default:
			ok = isChange(cells, before[i], after[i])
		}
		if !ok {
			return false
		}
	}
	return true
}

const precision = 1e-9

// isChange checks a block: before, after, difference, its state, percentage and its state.
func isChange(cells []string, before, after float64) bool {
	// Sums cancel, so a change is allowed the error of the values that it came from.
	scale := max(math.Abs(before), math.Abs(after), 1)
	if !near(cells[0], before, scale) || !near(cells[1], after, scale) || !near(cells[2], after-before, scale) {
		return false
	}
	// Whether so small a baseline is zero depends on the tool's precision.
	return math.Abs(before) < precision || near(cells[4], (after-before)/before*100, 100*scale/math.Abs(before))
}

func near(cell string, want, scale float64) bool {
	return math.Abs(number(cell)-want) <= precision*max(scale, math.Abs(want))
}

func readJSON(path string, into any) error {
	return reading(path, func(r io.Reader) error { return json.NewDecoder(r).Decode(into) })
}

// checkSummary compares the counts in tieout's JSON summary.
func (a answer) checkSummary(path string) error {
	var summary struct{ Counts counts }
	if err := readJSON(path, &summary); err != nil {
		return err
	}
	if summary.Counts != a.Counts {
		return fmt.Errorf("the counts are %+v, want %+v", summary.Counts, a.Counts)
	}
	return nil
}

// checkTables counts the rows of a diff's four result files.
func (a answer) checkTables(folder, prefix string) (err error) {
	for name, want := range map[string]int{
		"only_in_left":   a.Counts.OnlyInLeft,
		"only_in_right":  a.Counts.OnlyInRight,
		"differences":    a.Counts.DifferentCells,
		"duplicate_keys": a.Counts.DuplicatesLeft + a.Counts.DuplicatesRight,
	} {
		rows, readErr := countRows(filepath.Join(folder, prefix+name+".csv"))
		if err = errors.Join(err, readErr); readErr == nil && rows != want {
			err = errors.Join(err, fmt.Errorf("%s.csv has %d rows, want %d", name, rows, want))
		}
	}
	return err
}

// checkJoin bounds the rows of a plain join, in which each duplicate adds a few.
func (a answer) checkJoin(path string) error {
	least := a.Counts.OnlyInLeft + a.Counts.OnlyInRight + a.Counts.DifferentRows
	most := least + 3*(a.Counts.DuplicatesLeft+a.Counts.DuplicatesRight)
	rows, err := countRows(path)
	if err == nil && (rows < least || rows > most) {
		return fmt.Errorf("the join has %d rows, want %d to %d", rows, least, most)
	}
	return err
}
