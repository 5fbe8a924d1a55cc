package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

type tableKind int

const (
	baseTable tableKind = iota
	view
	virtualTable // such as a full-text index
	shadowTable  // where a virtual table keeps its data
)

type table struct {
	name   string
	kind   tableKind
	module string // of a virtual table, in lower case
}

// A tableList holds a database's tables and views, less SQLite's own, under their folded names.
type tableList map[string]table

var virtualModule = regexp.MustCompile(`(?is)^CREATE VIRTUAL TABLE .+?\bUSING\s+\W?(\w+)`)

func listTables(conn *sqlite3.Conn) (tableList, error) {
	stmt, _, err := conn.Prepare(`SELECT name, type = 'view', sql FROM sqlite_schema
		WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`)
	if err != nil {
		return nil, err
	}
	tables := tableList{}
	for stmt.Step() {
		t := table{name: stmt.ColumnText(0)}
		if stmt.ColumnBool(1) {
			t.kind = view
		} else if found := virtualModule.FindSubmatch(stmt.ColumnRawText(2)); found != nil {
			t.kind, t.module = virtualTable, fold(string(found[1]))
		}
		tables[fold(t.name)] = t
	}
	for name, t := range tables {
		if i := strings.LastIndexByte(name, '_'); i >= 0 && slices.Contains(shadowSuffixes(tables[name[:i]].module), name[i+1:]) {
			t.kind = shadowTable
			tables[name] = t
		}
	}
	return tables, stmt.Close()
}

// shadowSuffixes covers modules that this program lacks, whose tables SQLite would not tell apart.
func shadowSuffixes(module string) []string {
	switch module {
	case "fts5":
		return []string{"config", "content", "data", "docsize", "idx"}
	case "fts3", "fts4":
		return []string{"content", "docsize", "segdir", "segments", "stat"}
	case "rtree", "rtree_i32", "geopoly":
		return []string{"node", "parent", "rowid"}
	}
	return nil
}

func (l tableList) find(name string) (table, bool) {
	t, found := l[fold(name)]
	return t, found
}

// names lists those of some kinds, in order.
func (l tableList) names(kinds ...tableKind) (names []string) {
	for _, t := range l {
		if slices.Contains(kinds, t.kind) {
			names = append(names, t.name)
		}
	}
	slices.Sort(names)
	return names
}

// fold matches names as SQLite does, where only ASCII letters have a case.
func fold(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}
