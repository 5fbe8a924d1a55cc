package main

import (
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	left = iota
	right
)

var sideNames = [2]string{"left", "right"}

// revision names the cached files. Raise it when the same data would get other bytes.
const revision = 1

// data describes a pair of files: sales to be summed by category, or a ledger keyed by account
// and entry.
type data struct {
	rows   int
	ledger bool

	manyKeys    bool // a category for every five rows
	longKeys    bool // of 40 bytes
	floats      bool // 17 digits, and exponents
	wide        bool // 200 columns
	prose       bool // cells that hold commas, quotes and line feeds
	halfChanged bool

	// How the right side differs, beyond its rows.
	shuffled  bool
	reordered bool // columns reversed, and one more on both sides that always differs
	sloppy    bool // a column in capitals, one padded, and one amount in twenty a cent off
	tinyRight bool // ten rows
	disjoint  bool // accounts that the left side lacks
	shaped    bool // the amount as a debit and a credit; both sides want one status left out

	crlf, allQuoted, tabs bool
	gzip, parquet, xlsx   bool
}

// loadedAt is the column that reordered data wants ignored.
const loadedAt = "loaded_at"

// leftOut is the status whose rows shaped data wants dropped.
const leftOut = "reversed"

// The positions of a ledger's columns.
const amountColumn, statusColumn, counterpartyColumn = 4, 6, 7

func (d data) folder(cache string) string {
	digest := sha256.Sum256(fmt.Append(nil, revision, d))
	return filepath.Join(cache, fmt.Sprintf("%d-%x", d.rows, digest[:4]))
}

func (d data) separator() string {
	if d.tabs {
		return "\t"
	}
	return ","
}

func (d data) paths(folder string) [2]string {
	extension := ".csv"
	switch {
	case d.tabs:
		extension = ".tsv"
	case d.gzip:
		extension = ".csv.gz"
	case d.parquet:
		extension = ".parquet"
	case d.xlsx:
		extension = ".xlsx"
	}
	return [2]string{filepath.Join(folder, "before"+extension), filepath.Join(folder, "after"+extension)}
}

// header names a side's columns as its file has them.
func (d data) header(side int) []string {
	names := d.columns()
	if d.shaped && side == right {
		names = slices.Replace(names, amountColumn, amountColumn+1, "debit", "credit")
	}
	if d.reordered {
		if names = append(names, loadedAt); side == right {
			slices.Reverse(names)
		}
	}
	return names
}

// generate writes the files into a folder that exists. Parquet is written by DuckDB.
func (d data) generate(folder, duckdb string) error {
	text := d
	text.parquet = false
	p := d.plan()
	var sides errgroup.Group
	for side, path := range text.paths(folder) {
		sides.Go(func() error {
			if err := text.writeFile(path, p, side); err != nil || !d.parquet {
				return err
			}
			return errors.Join(convertToParquet(duckdb, text, path, d.paths(folder)[side]), os.Remove(path))
		})
	}
	return sides.Wait()
}

func (d data) writeFile(path string, p plan, side int) error {
	return writing(path, func(w *bufio.Writer) error {
		switch {
		case d.xlsx:
			return d.writeWorkbook(w, p, side)
		case d.gzip:
			packed := gzip.NewWriter(w)
			return errors.Join(d.write(packed, p, side), packed.Close())
		}
		return d.write(w, p, side)
	})
}

func (d data) write(to io.Writer, p plan, side int) error {
	w := bufio.NewWriterSize(to, 1<<20)
	if _, err := w.Write(d.appendLine(nil, []byte(strings.Join(d.header(side), ",")))); err != nil {
		return err
	}
	var plain, line []byte
	for row, e := range p.rows(side) {
		if plain = d.appendRow(plain[:0], row, e); d.reordered || side == right && (d.sloppy || d.shaped) {
			plain = append(plain[:0], d.disguise(string(plain), row, side)...)
		}
		if d.disjoint && side == right {
			copy(plain, "ZX")
		}
		line = d.appendLine(line[:0], plain)
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return w.Flush()
}

// disguise changes a ledger's row in the ways that a diff is told to overlook.
func (d data) disguise(row string, number, side int) string {
	cells := strings.Split(row, ",")
	if d.sloppy && side == right {
		cells[statusColumn] = strings.ToUpper(cells[statusColumn])
		cells[counterpartyColumn] += "  "
		if cents, err := strconv.Atoi(strings.Replace(cells[amountColumn], ".", "", 1)); err == nil && number%20 == 0 {
			cells[amountColumn] = string(appendCents(nil, cents+1))
		}
	}
	if d.shaped && side == right {
		if credit, negative := strings.CutPrefix(cells[amountColumn], "-"); negative {
			cells[amountColumn] = "," + credit
		} else {
			cells[amountColumn] += ","
		}
	}
	if d.reordered {
		if cells = append(cells, fmt.Sprintf("2026-01-0%dT02:%02d", 1+side, number%60)); side == right {
			slices.Reverse(cells)
		}
	}
	return strings.Join(cells, ",")
}

// appendLine appends a plain row in the data's dialect.
func (d data) appendLine(b, plain []byte) []byte {
	switch {
	case d.allQuoted:
		b = appendAll(b, `"`, strings.ReplaceAll(string(plain), ",", `","`), `"`)
	case d.tabs:
		b = append(b, strings.ReplaceAll(string(plain), ",", "\t")...)
	default:
		b = append(b, plain...)
	}
	if d.crlf {
		b = append(b, '\r')
	}
	return append(b, '\n')
}
