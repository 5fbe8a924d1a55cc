package main

// A job is what every tool in a race is asked to do: summarise sales, or diff a ledger.
type job struct {
	data

	operations []operation
	ungrouped  bool

	config   bool // tieout reads a YAML config, under which cells are trimmed
	verify   bool // equal hashes are not trusted
	pipe     bool // the right side comes through stdin
	rowsJSON bool // with half the rows changed: each differing cell comes with both rows as JSON
	memory   string
	// shortcut also races a plain full join, although it does only part of the job.
	shortcut bool
	// countsOnly has tieout write no result files.
	countsOnly bool
	workers    int
	// split gives tieout each side as a folder of files.
	split bool
}

type operation struct{ Name, Column string }

// A benchmark is a race against the peers or, in the groups "datasets" and "growth", a measurement
// of tieout against a yardstick or itself.
type benchmark struct {
	group, name string
	job         job
	measure     func(*bench, benchmark) (string, error)
}

// tolerance is what a diff of sloppy data accepts between numbers.
const tolerance = "0.015"

func benchmarks() []benchmark {
	sums := []operation{{"sum", "amount"}, {"mean", "price"}}
	compare := func(rows int, d data, operations ...operation) job {
		if d.rows = rows; operations == nil {
			operations = sums
		}
		return job{data: d, operations: operations}
	}
	diff := func(rows int, j job) job {
		j.rows, j.ledger, j.shuffled = rows, true, true
		return j
	}
	const k, m = 1_000, 1_000_000
	ordered := job{data: data{rows: 2 * m, ledger: true}, shortcut: true}
	ungrouped := job{data: data{rows: 5 * m}, operations: sums, ungrouped: true}
	race := (*bench).race

	return []benchmark{
		{"main", "compare-few", compare(5*m, data{}), race},
		{"main", "compare-many", compare(3*m, data{manyKeys: true}), race},
		{"main", "compare-quantiles", compare(5*m, data{}, operation{"median", "amount"}, operation{"perc:95", "price"}), race},
		{"main", "diff-shuffled", diff(2*m, job{shortcut: true}), race},
		{"main", "diff-ordered", ordered, race},
		{"main", "diff-quoted", diff(2*m, job{data: data{prose: true}, shortcut: true}), race},
		{"main", "match-payables", job{data: data{rows: 1 * m}}, (*bench).raceMatch},

		{"cliffs", "compare-crlf", compare(5*m, data{crlf: true}), race},
		{"cliffs", "compare-all-quoted", compare(5*m, data{allQuoted: true}), race},
		{"cliffs", "compare-wide", compare(200*k, data{wide: true}), race},
		{"cliffs", "compare-long-keys", compare(3*m, data{longKeys: true}), race},
		{"cliffs", "compare-floats", compare(3*m, data{floats: true}), race},
		{"cliffs", "compare-tabs", compare(5*m, data{tabs: true}), race},
		{"cliffs", "compare-ungrouped", ungrouped, race},
		{"cliffs", "compare-moments", compare(5*m, data{}, operation{"sstdev", "amount"}, operation{"geomean", "price"}), race},
		{"cliffs", "compare-gzip", compare(3*m, data{gzip: true}), race},
		{"cliffs", "compare-parquet", compare(5*m, data{parquet: true}), race},
		{"cliffs", "read-xlsx", compare(500*k, data{xlsx: true, tinyRight: true}), race},
		{"cliffs", "diff-crlf", diff(2*m, job{data: data{crlf: true}}), race},
		{"cliffs", "diff-all-quoted", diff(2*m, job{data: data{allQuoted: true}}), race},
		{"cliffs", "diff-wide", diff(100*k, job{data: data{wide: true}}), race},
		{"cliffs", "diff-long-keys", diff(2*m, job{data: data{longKeys: true}}), race},
		{"cliffs", "diff-tabs", diff(2*m, job{data: data{tabs: true}}), race},
		{"cliffs", "diff-reordered", diff(2*m, job{data: data{reordered: true}}), race},
		{"cliffs", "diff-rules", diff(2*m, job{data: data{sloppy: true}}), race},
		{"cliffs", "diff-config", diff(2*m, job{config: true}), race},
		{"cliffs", "diff-verify", diff(2*m, job{verify: true}), race},
		{"cliffs", "diff-half", diff(2*m, job{data: data{halfChanged: true}}), race},
		{"cliffs", "diff-half-json", diff(2*m, job{data: data{halfChanged: true}, rowsJSON: true}), race},
		{"cliffs", "diff-disjoint", diff(2*m, job{data: data{disjoint: true}}), race},
		{"cliffs", "diff-shaped", diff(2*m, job{data: data{shaped: true}, shortcut: true}), race},
		{"cliffs", "diff-pipe", diff(2*m, job{pipe: true}), race},
		{"cliffs", "diff-256mb", diff(20*m, job{memory: "256MB"}), race},
		{"cliffs", "diff-gzip", diff(2*m, job{data: data{gzip: true}}), race},
		{"cliffs", "diff-parquet", diff(2*m, job{data: data{parquet: true}}), race},

		{"datasets", "diff-folder", diff(2*m, job{}), (*bench).manyFiles},
		{"datasets", "tables-postgres", job{data: data{rows: 5 * m}, memory: "256MB"}, (*bench).databases},

		{"growth", "rows-compare-few", compare(5*m, data{}), (*bench).tenfold},
		{"growth", "rows-compare-many", compare(1*m, data{manyKeys: true}), (*bench).tenfold},
		{"growth", "rows-diff", diff(2*m, job{}), (*bench).tenfold},
		{"growth", "workers-compare", compare(10*m, data{tinyRight: true}), (*bench).twoWorkers},
		{"growth", "workers-diff", diff(2*m, job{data: data{tinyRight: true}, countsOnly: true}), (*bench).twoWorkers},
		{"growth", "start-compare", compare(10, data{}), (*bench).startUp},
		{"growth", "start-diff", diff(10, job{countsOnly: true}), (*bench).startUp},
	}
}
