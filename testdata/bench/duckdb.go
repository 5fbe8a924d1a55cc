package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func duckdbCommand(program, sql string) []string {
	return []string{program, "-init", os.DevNull, "-bail", "-c", sql}
}

func (t task) duckdb(program string) []*entrant {
	if t.xlsx { // DuckDB would have to download an extension
		return nil
	}
	if !t.ledger {
		return []*entrant{{name: "duckdb", command: duckdbCommand(program, t.compareSQL()), check: t.checkPeer}}
	}
	entrants := []*entrant{t.fed(&entrant{name: "duckdb", command: duckdbCommand(program, t.diffSQL()), check: t.checkPeer})}
	if t.shortcut {
		entrants = append(entrants, &entrant{
			name: "duckdb-join", command: duckdbCommand(program, t.joinSQL()),
			check: func(folder string) error { return t.want.checkJoin(filepath.Join(folder, "diff.csv")) },
			note:  "omits duplicate keys, a row for each cell, and the counts",
		})
	}
	return entrants
}

// list fills a pattern with each name, and joins the results.
func list(pattern string, names []string, joint string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, strings.ReplaceAll(pattern, "$", name))
	}
	return strings.Join(parts, joint)
}

func sqlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// readCSV gives the dialect and the types, so that nothing is sniffed.
func (d data) readCSV(path string, side int, types map[string]string) string {
	var columns []string
	for _, name := range d.header(side) {
		kind, typed := types[name]
		if !typed {
			kind = "VARCHAR"
		}
		columns = append(columns, name+": "+sqlString(kind))
	}
	return fmt.Sprintf(`read_csv(%s, header=true, auto_detect=false, delim='%s', quote='"', escape='"', columns={%s})`,
		sqlString(path), d.separator(), strings.Join(columns, ", "))
}

func (t task) scan(side int) string {
	switch {
	case t.parquet:
		return "read_parquet(" + sqlString(t.files[side]) + ")"
	case t.shaped:
		const money = "DECIMAL(18,2)"
		rows := t.readCSV(t.files[side], side, map[string]string{"amount": money, "debit": money, "credit": money})
		columns := t.columns()
		if side == right {
			columns[amountColumn] = "coalesce(debit, 0) - coalesce(credit, 0) AS amount"
		}
		return fmt.Sprintf("(SELECT %s FROM %s WHERE status IS DISTINCT FROM '%s')", strings.Join(columns, ", "), rows, leftOut)
	case t.ledger && t.pipe && side == right:
		return t.readCSV("/dev/stdin", side, nil)
	case t.ledger:
		return t.readCSV(t.files[side], side, nil)
	}
	return t.readCSV(t.files[side], side, map[string]string{"amount": "DOUBLE", "price": "DOUBLE"})
}

// convertToParquet gives the columns the types that a warehouse would.
func convertToParquet(duckdb string, d data, from, to string) error {
	types := map[string]string{"id": "BIGINT", "day": "DATE", "amount": "DOUBLE", "price": "DOUBLE"}
	if d.ledger {
		types = map[string]string{"entry": "INTEGER", "posted": "DATE", "amount": "DECIMAL(18,2)", "balance": "DECIMAL(18,2)"}
	}
	command := duckdbCommand(duckdb, fmt.Sprintf("COPY (FROM %s) TO %s", d.readCSV(from, left, types), sqlString(to)))
	if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("writing Parquet with DuckDB: %w: %s", err, output)
	}
	return nil
}

func (t task) compareSQL() string {
	aggregates := map[string]string{
		"sum": "sum($)", "mean": "avg($)", "median": "median($)", "perc:95": "quantile_cont($, 0.95)",
		"sstdev": "stddev_samp($)", "geomean": "geomean($)",
	}
	var summaries, columns []string
	for _, op := range t.operations {
		summaries = append(summaries, strings.ReplaceAll(aggregates[op.Name]+" AS $", "$", op.Column))
		columns = append(columns, op.Column)
	}
	key, shown := groupColumn, "coalesce(b.k, a.k),"
	if t.ungrouped {
		key, shown = "0", ""
	}
	const oneSided = "WHEN b.k IS NULL OR a.k IS NULL THEN 'not_matched'"
	const block = `b.$, a.$, a.$ - b.$, CASE ` + oneSided + ` ELSE 'available' END, (a.$ - b.$) / nullif(b.$, 0) * 100,
			CASE ` + oneSided + ` WHEN b.$ = 0 THEN 'zero_baseline' ELSE 'available' END`
	return fmt.Sprintf(`
		COPY (
			WITH b AS (SELECT %[1]s AS k, %[2]s FROM %[3]s GROUP BY ALL),
			     a AS (SELECT %[1]s AS k, %[2]s FROM %[4]s GROUP BY ALL)
			SELECT %[5]s CASE WHEN b.k IS NULL THEN 'added' WHEN a.k IS NULL THEN 'removed' ELSE 'matched' END,
			NULL, 'not_requested', %[6]s
			FROM b FULL JOIN a ON b.k = a.k ORDER BY 1
		) TO 'report.csv';`,
		key, strings.Join(summaries, ", "), t.scan(left), t.scan(right), shown, list(block, columns, ", "))
}

// diffSQL narrows to suspect keys and then diffs only those rows. It loads the files because rowid
// is the cheapest way to tell which duplicate came first: WITH ORDINALITY scans on one thread.
func (t task) diffSQL() string {
	cell, settings, unequal, rows := "$", "", "left_value IS DISTINCT FROM right_value", ""
	switch {
	case t.sloppy:
		cell = "lower(trim($)) AS $"
		unequal += " AND NOT coalesce(abs(try_cast(left_value AS DOUBLE) - try_cast(right_value AS DOUBLE)) <= " + tolerance + ", false)"
	case t.config:
		cell = "trim($) AS $"
	case t.memory != "":
		settings = "SET memory_limit = " + sqlString(t.memory) + ";"
	case t.rowsJSON:
		rows = ", to_json(l) AS left_row, to_json(r) AS right_row"
	}
	loaded := ""
	if t.disjoint {
		loaded = "SET preserve_insertion_order = false;"
	}
	return strings.NewReplacer(
		"@loaded", loaded, "@onlyLeft", t.oneSidedSQL("left_rows", "l", "r"), "@onlyRight", t.oneSidedSQL("right_rows", "r", "l"),
		"@settings", settings, "@left", t.scan(left), "@right", t.scan(right), "@suspects", t.suspectsSQL(),
		"@key", strings.Join(keyColumns, ", "), "@columns", list(cell, t.columns(), ", "), "@unequal", unequal, "@rows", rows,
		"@cells", list("{name: '$', left_value: l.$::VARCHAR, right_value: r.$::VARCHAR}", t.valueColumns(), ", "),
	).Replace(`@settings
		CREATE TABLE left_rows AS SELECT @columns FROM @left;
		CREATE TABLE right_rows AS SELECT @columns FROM @right; @loaded
		CREATE TABLE suspects AS @suspects;
		CREATE TABLE l AS SELECT *, row_number() OVER (PARTITION BY @key ORDER BY rowid) AS n
			FROM left_rows WHERE hash(@key) IN (FROM suspects);
		CREATE TABLE r AS SELECT *, row_number() OVER (PARTITION BY @key ORDER BY rowid) AS n
			FROM right_rows WHERE hash(@key) IN (FROM suspects);
		COPY (@onlyLeft) TO 'only_in_left.csv';
		COPY (@onlyRight) TO 'only_in_right.csv';
		COPY (SELECT 'left' AS side, * FROM l WHERE n > 1 UNION ALL SELECT 'right', * FROM r WHERE n > 1) TO 'duplicate_keys.csv';
		COPY (FROM (SELECT @key, unnest([@cells], recursive := true) @rows
			FROM l JOIN r USING (@key) WHERE l.n = 1 AND r.n = 1) WHERE @unequal) TO 'differences.csv';`)
}

// oneSidedSQL selects the rows that the other side lacks. Where that is all of them, writing is
// most of the job, so they take tieout's form: the key, then the row as JSON.
func (t task) oneSidedSQL(all, suspects, others string) string {
	key := strings.Join(keyColumns, ", ")
	unmatched := fmt.Sprintf("FROM %s ANTI JOIN %s USING (%s) WHERE n = 1", suspects, others, key)
	if !t.disjoint {
		return unmatched
	}
	return fmt.Sprintf("SELECT %[1]s, to_json(struct_pack(%[2]s)) FROM %[3]s WHERE hash(%[1]s) NOT IN (FROM suspects) UNION ALL SELECT %[1]s, to_json(struct_pack(%[2]s)) %[4]s",
		key, strings.Join(t.columns(), ", "), all, unmatched)
}

// suspectsSQL selects the hashes of the keys that are not once on each side with equal cells. Where
// few keys meet, it is faster to select those that repeat.
func (t task) suspectsSQL() string {
	key := strings.Join(keyColumns, ", ")
	if t.disjoint {
		return fmt.Sprintf("SELECT k FROM (SELECT hash(%[1]s) AS k FROM left_rows UNION ALL SELECT hash(%[1]s) FROM right_rows) GROUP BY k HAVING count(*) > 1", key)
	}
	content, unequal := "hash("+strings.Join(t.valueColumns(), ", ")+")", ""
	if t.verify {
		content = "0"
		unequal = fmt.Sprintf("UNION ALL SELECT hash(%[1]s) FROM left_rows l JOIN right_rows r USING (%[1]s) WHERE %[2]s", key, t.anyUnequal())
	}
	return fmt.Sprintf(`SELECT k FROM (
			SELECT hash(%[1]s) AS k, %[2]s AS h, 0 AS side FROM left_rows UNION ALL SELECT hash(%[1]s), %[2]s, 1 FROM right_rows)
			GROUP BY k HAVING count(*) <> 2 OR sum(side) <> 1 OR bit_xor(h) <> 0 %[3]s`, key, content, unequal)
}

func (t task) anyUnequal() string {
	return list("l.$ IS DISTINCT FROM r.$", t.valueColumns(), " OR ")
}

// joinSQL is the everyday shortcut: one full join that keeps the unequal rows.
func (t task) joinSQL() string {
	return fmt.Sprintf("COPY (FROM %s l FULL JOIN %s r ON %s WHERE %s) TO 'diff.csv';",
		t.scan(left), t.scan(right), list("l.$ = r.$", keyColumns, " AND "), t.anyUnequal())
}
