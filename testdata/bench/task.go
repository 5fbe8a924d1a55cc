package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// A task is a job whose files exist and whose answer is known.
type task struct {
	job
	files [2]string
	want  answer
}

// errSkipped is for a case that lacks a program or a server, which does not fail the run.
var errSkipped = errors.New("skipped")

func (b *bench) prepare(j job) (task, error) {
	folder := j.folder(b.cache)
	t := task{job: j, files: j.paths(folder)}
	err := cached(folder, func(draft string) error {
		duckdb := ""
		if j.parquet {
			if duckdb = b.duckdb().path; duckdb == "" {
				return fmt.Errorf("%w: DuckDB is needed to write the Parquet files", errSkipped)
			}
		}
		return j.generate(draft, duckdb)
	})
	if err != nil {
		return t, err
	}
	name := "answer"
	for _, op := range j.operations {
		name += "-" + strings.ReplaceAll(op.Name, ":", "")
	}
	if j.ungrouped {
		name += "-ungrouped"
	}
	if t.want, err = remembered(filepath.Join(folder, name), j.answer); err != nil {
		return t, err
	}
	files := t.files[:]
	if j.split {
		if t.files, files, err = splitSides(t.files, j.parts()); err != nil {
			return t, err
		}
	}
	size, err := warm(files...)
	fmt.Printf("  %d rows on the left, %.0f MB in all\n", j.rows, float64(size)/1e6)
	return t, err
}

// fed sends the right side through a pipe, if the job says so.
func (t task) fed(e *entrant) *entrant {
	if t.pipe {
		e.command = append([]string{"sh", "-c", `cat "$0" | "$@"`, t.files[right]}, e.command...)
	}
	return e
}

// checkPeer checks the files that DuckDB or Polars wrote.
func (t task) checkPeer(folder string) error {
	if t.ledger {
		return t.want.checkTables(folder, "")
	}
	return t.want.checkReport(filepath.Join(folder, "report.csv"), ',')
}
