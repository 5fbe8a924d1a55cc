package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const groupColumn = "category"

var keyColumns = []string{"account", "entry"}

// valueColumns are those that a diff compares.
func (d data) valueColumns() []string { return d.columns()[len(keyColumns):] }

func (t task) tieout(program string) (*entrant, error) {
	e := &entrant{name: "tieout"}
	if t.ledger {
		args, err := t.diffArgs()
		if err != nil {
			return nil, err
		}
		e.command = append([]string{program, "diff"}, args...)
		e.check = func(folder string) error {
			if err := t.want.checkSummary(filepath.Join(folder, "stdout")); err != nil || t.countsOnly {
				return err
			}
			return t.want.checkTables(filepath.Join(folder, "out"), "comparison_")
		}
	} else {
		e.command = append([]string{program, "compare"}, t.compareArgs()...)
		e.check = func(folder string) error {
			return t.want.checkReport(filepath.Join(folder, "stdout"), rune(t.separator()[0]))
		}
	}
	if t.split {
		e.name = "folders"
	}
	if t.workers > 0 {
		e.name = fmt.Sprint("workers ", t.workers)
		e.command = append(e.command, "--workers", strconv.Itoa(t.workers))
	}
	return t.fed(e), nil
}

func (t task) compareArgs() []string {
	args := []string{"--csv", "-H"}
	switch {
	case t.tabs:
		args = []string{"-H"}
	case t.parquet:
		args = []string{"--input-format", "parquet", "--csv-out", "-H"}
	case t.xlsx:
		args = []string{"--input-format", "xlsx", "--csv-out", "-H"}
	}
	if !t.ungrouped {
		args = append(args, "-g", groupColumn)
	}
	args = append(args, t.files[:]...)
	for _, op := range t.operations {
		args = append(args, op.Name, op.Column)
	}
	return args
}

func (t task) diffArgs() ([]string, error) {
	if t.config {
		path := filepath.Join(filepath.Dir(t.files[left]), "config.yaml")
		return []string{"--config", path}, t.writeConfig(path)
	}
	args := []string{t.files[left], t.files[right], "--key", strings.Join(keyColumns, ","), "--json"}
	if t.pipe {
		args[right] = "-"
	}
	add := func(wanted bool, flags ...string) {
		if wanted {
			args = slices.Concat(args, flags)
		}
	}
	add(!t.countsOnly, "--output-dir", "out")
	add(t.reordered, "--ignore-columns", loadedAt)
	add(t.sloppy, "--trim", "--ignore-case", "--tolerance", tolerance)
	add(t.shaped, "--right-derive", "amount = debit - credit", "--where", "status <> '"+leftOut+"'")
	add(t.verify, "--verify")
	add(t.halfChanged && !t.rowsJSON, "--no-full-rows")
	add(t.memory != "", "--memory", t.memory)
	return args, nil
}

func (t task) writeConfig(path string) error {
	const config = `files: {left: %q, right: %q}
keys: {left: [%[3]s], right: [%[3]s]}
compare: {left: [%[4]s], right: [%[4]s]}
output: {directory: out}
`
	text := fmt.Sprintf(config, t.files[left], t.files[right], strings.Join(keyColumns, ", "), strings.Join(t.valueColumns(), ", "))
	return os.WriteFile(path, []byte(text), 0o666)
}
