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

	crlf, allQuoted, tabs bool
	gzip, parquet         bool
}

// loadedAt is the column that reordered data wants ignored.
const loadedAt = "loaded_at"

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
	}
	return [2]string{filepath.Join(folder, "before"+extension), filepath.Join(folder, "after"+extension)}
}

// header names a side's columns as its file has them.
func (d data) header(side int) []string {
	names := d.columns()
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

func (d data) writeFile(path string, p plan, side int) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// Writing back during a race would take CPU from it.
	defer func() { err = errors.Join(err, file.Sync(), file.Close()) }()
	if !d.gzip {
		return d.write(file, p, side)
	}
	packed := gzip.NewWriter(file)
	return errors.Join(d.write(packed, p, side), packed.Close())
}

func (d data) write(to io.Writer, p plan, side int) error {
	w := bufio.NewWriterSize(to, 1<<20)
	if _, err := w.Write(d.appendLine(nil, []byte(strings.Join(d.header(side), ",")))); err != nil {
		return err
	}
	var plain, line []byte
	for row, e := range p.rows(side) {
		if plain = d.appendRow(plain[:0], row, e); d.reordered || d.sloppy {
			plain = append(plain[:0], d.disguise(string(plain), row, side)...)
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
	const amount, status, counterparty = 4, 6, 7
	cells := strings.Split(row, ",")
	if d.sloppy && side == right {
		cells[status] = strings.ToUpper(cells[status])
		cells[counterparty] += "  "
		if cents, err := strconv.Atoi(strings.Replace(cells[amount], ".", "", 1)); err == nil && number%20 == 0 {
			cells[amount] = string(appendCents(nil, cents+1))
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
