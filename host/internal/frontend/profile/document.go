package profile

// These structs are the profile's grammar. The published JSON Schema is made from their tags.

// go-toml lets anything pass for these, and the builder reads them with decodeAt.
type (
	// columns are a list, which narrows the comparison to them, or a table, which does not.
	columns any
	// sparkConf's keys have dots, which TOML takes for nested tables.
	sparkConf any
	// A path that a flag replaces needs none of its variables.
	path any
)

type document struct {
	place
	Version *whole `toml:"version" help:"The version of the profile's grammar."`
	Name    text   `toml:"name" help:"The title of the reports."`

	ExitCode toggle `toml:"exit_code" help:"Add a last check, which any difference fails."`
	Evidence toggle `toml:"evidence" help:"Add the version, the time, the command and each input's SHA-256 to the reports."`
	Dismiss  list   `toml:"dismiss" help:"Kinds of suspicion that you have looked into."`

	InputFormat  text              `toml:"input_format" help:"The format of both sides."`
	InputOptions map[string]scalar `toml:"input_options" help:"Options of both sides' formats."`
	dialect

	Workers   *whole            `toml:"workers" help:"How many threads to use. The default is one for each CPU."`
	Memory    scalar            `toml:"memory" help:"The most memory to use, such as 256MB or 4GB."`
	TempDir   text              `toml:"temp_dir" help:"The folder for temporary files."`
	Spark     text              `toml:"spark" help:"Run on the Spark cluster with this master URL."`
	SparkConf sparkConf         `toml:"spark_conf" help:"Spark properties."`
	Plugins   map[string]plugin `toml:"plugins" help:"Plugins to pin, by name."`

	Left      source      `toml:"left" help:"The left, or earlier, source."`
	Right     source      `toml:"right" help:"The right, or later, source."`
	Rows      *rows       `toml:"rows" help:"How rows are matched and compared."`
	Match     *matchTable `toml:"match" help:"Reconcile two sides that share no key."`
	Tables    *collection `toml:"tables" help:"Compare every table of two databases, workbooks or folders."`
	OwnTables []ownTable  `toml:"table" help:"One table's own settings and checks."`
	Summaries []summary   `toml:"summary" help:"Numerical summaries, group by group."`
	Bridges   []bridge    `toml:"explain" help:"Bridges from each total on the left to that on the right."`
	Checks    []criterion `toml:"check" help:"Rules that decide the exit status."`
	Outputs   []output    `toml:"output" help:"Where the results go."`
}

type dialect struct {
	Delimiter text   `toml:"delimiter" help:"The separator of delimited text. It is detected by default."`
	Encoding  text   `toml:"encoding" help:"The encoding of text, such as cp1252. The default is UTF-8."`
	SkipRows  *whole `toml:"skip_rows" help:"How many rows stand above the header. It is detected by default."`
}

type plugin struct {
	SHA256 text `toml:"sha256" required:"" help:"The SHA-256 that the plugin's executable must have, in hexadecimal."`
}

type source struct {
	place
	Path    path              `toml:"path" help:"A file, from the profile's folder; a URL; or - for standard input."`
	Format  text              `toml:"format" help:"The format. The default goes by the extension or URL scheme."`
	Options map[string]scalar `toml:"options" help:"Options of the format."`
	dialect
	steps
}

type steps struct {
	Header        *toggle `toml:"header" help:"false if the first row is data. The columns are then named 1, 2 and so on."`
	Names         list    `toml:"names" help:"The columns' names, for a source whose first row is data."`
	SkipFooter    *whole  `toml:"skip_footer" help:"Drop this many rows that are not blank from the end."`
	FillDown      list    `toml:"fill_down" help:"Columns in which a blank cell takes the last value above it."`
	Derive        list    `toml:"derive" help:"Columns to add or replace, such as \"net = debit - credit\"."`
	Where         list    `toml:"where" help:"Keep the rows for which these SQL expressions are all true."`
	SumDuplicates list    `toml:"sum_duplicates" help:"Combine the rows that share a key, summing these columns."`
	DropZero      *toggle `toml:"drop_zero" help:"Drop a combined row whose sums are all 0."`
}

type collection struct {
	place
	Include list    `toml:"include" help:"The only tables to compare; * stands for any text."`
	Ignore  list    `toml:"ignore" help:"Tables to leave out."`
	Rename  mapping `toml:"rename" help:"The right name of each left table that has another."`
}

type ownTable struct {
	rows
	Name   text        `toml:"name" required:"" help:"The table's name on either side."`
	Left   steps       `toml:"left" help:"How to shape the left table."`
	Right  steps       `toml:"right" help:"How to shape the right table."`
	Checks []criterion `toml:"check" help:"Rules that decide whether the table passes."`
}

// rows also takes every rule as a key.
type rows struct {
	place
	Key           list    `toml:"key" help:"The columns that identify a row. Without them, whole rows are matched."`
	RightKey      list    `toml:"right_key" help:"The key's names on the right."`
	Columns       columns `toml:"columns" help:"A list of the only columns to compare, or a table of rules for single columns."`
	RightColumns  list    `toml:"right_columns" help:"The listed columns' names on the right."`
	IgnoreColumns list    `toml:"ignore_columns" help:"Columns to leave out."`
	Rename        mapping `toml:"rename" help:"The right name of each left column that has another."`

	StrictNulls    *toggle `toml:"strict_nulls" help:"Tell a null from an empty string, where both sources have nulls."`
	PairDuplicates *toggle `toml:"pair_duplicates" help:"Pair off the rows that share a key, identical ones first."`

	SampleSize *whole  `toml:"sample_size" help:"Compare only this many left keys."`
	SampleSeed *whole  `toml:"sample_seed" help:"The seed that picks the sample."`
	Verify     *toggle `toml:"verify" help:"Compare equal rows byte for byte instead of by their hashes."`
	ExitCode   *toggle `toml:"exit_code" help:"Add a last check, which any difference fails."`
	MatchOnly  toggle  `toml:"match_only" help:"Match rows for the bridges, and report no row diff."`

	Show              list    `toml:"show" help:"Columns to put beside each key."`
	RowLayout         text    `toml:"row_layout" enum:"json,columns" help:"Write one-sided rows as keys and JSON, or in their own columns."`
	DifferencesLayout text    `toml:"differences_layout" enum:"cell,key" help:"Give the differences table a row for each cell or for each key."`
	NoFullRows        *toggle `toml:"no_full_rows" help:"Leave the JSON of whole rows out of the result tables."`
	NormalizedValues  *toggle `toml:"normalized_values" help:"Add the forms in which cells were compared to the differences table."`
}

// A column stands in a list, where it has a name, or in a table under its name. It also takes
// every rule as a key.
type column struct {
	Name text `toml:"name" help:"The column's left name, where it stands in a list."`
}

type summary struct {
	place
	Name        text    `toml:"name" help:"The name that checks, reports and sinks know the summary by."`
	By          []field `toml:"by" help:"The columns to group by, as names or as positions from 1."`
	Operations  list    `toml:"operations" required:"" help:"Operations and their columns, such as \"sum Net amount\"."`
	Rename      mapping `toml:"rename" help:"Right names of left columns, beyond those that [rows] gives."`
	ResultNames mapping `toml:"result_names" help:"New names of results, by label or by number from 1."`
	Rank        scalar  `toml:"rank" help:"Order the groups by the change in this result: a label, a name or a number from 1."`
	RankBy      text    `toml:"rank_by" enum:"absolute,percent" help:"The change to rank by."`
	Limit       *whole  `toml:"limit" help:"Report only this many ranked groups. Checks still see them all."`
	IgnoreCase  toggle  `toml:"ignore_case" help:"Fold A to Z in groups and in countunique."`
	Narm        toggle  `toml:"narm" help:"Omit the values NA, N/A and NaN."`
	Format      text    `toml:"format" help:"Print numbers in this printf format."`
	Round       *whole  `toml:"round" help:"Print numbers with this many decimal places."`
	Locale      text    `toml:"locale" help:"Read and print numbers as this locale does, such as de_DE.UTF-8."`
}

type bridge struct {
	place
	Name     text    `toml:"name" help:"The bridge's title."`
	Sum      list    `toml:"sum" required:"" help:"The columns whose totals are explained."`
	RightSum list    `toml:"right_sum" help:"Their names on the right."`
	By       list    `toml:"by" help:"The columns to group by."`
	RightBy  list    `toml:"right_by" help:"Their names on the right."`
	Rename   mapping `toml:"rename" help:"Right names of left columns, beyond those that [rows] gives."`
	Top      *top    `toml:"top" help:"How many of the greatest contributions to list, or \"all\". The default is 5."`
}

type criterion struct {
	place
	Name    text   `toml:"name" help:"The check's title."`
	Count   text   `toml:"count" help:"Bound this count of the row diff, the match or the run."`
	Column  text   `toml:"column" help:"Bound the mismatches in this column."`
	Summary text   `toml:"summary" help:"Bound the change of this summary in every group."`
	Result  scalar `toml:"result" help:"The summary's result, if it has several: a label, a name or a number from 1."`
	Bridge  text   `toml:"bridge" help:"Bound a term of this column's bridges in every group."`
	Term    text   `toml:"term" help:"The bridge's term. The default is difference."`

	Max        number `toml:"max" help:"The greatest count, or size of change, that passes."`
	Min        number `toml:"min" help:"The least count, or size of change, that passes."`
	MaxPercent number `toml:"max_percent" help:"The greatest share of the rows, or size of percentage change, that passes."`
	MinPercent number `toml:"min_percent" help:"The least share of the rows, or size of percentage change, that passes."`

	AllowOneSided    toggle `toml:"allow_one_sided" help:"Pass groups that are on one side only."`
	AllowAdded       toggle `toml:"allow_added" help:"Pass groups that are only on the right."`
	AllowRemoved     toggle `toml:"allow_removed" help:"Pass groups that are only on the left."`
	AllowUnavailable toggle `toml:"allow_unavailable" help:"Pass groups whose change is unavailable, such as a percentage of zero."`
}

type output struct {
	place
	Format         text              `toml:"format" help:"Render a report as table, json, markdown, junit or html."`
	Path           text              `toml:"path" help:"The report's file. The default is standard output."`
	Sink           text              `toml:"sink" help:"Deliver the result tables to this sink."`
	Options        map[string]scalar `toml:"options" help:"Options of the format or sink."`
	Dir            text              `toml:"dir" help:"Write the result tables to this folder, as CSV files."`
	Prefix         *text             `toml:"prefix" help:"Start the names of the folder's files with this. The default is comparison_."`
	EscapeFormulas toggle            `toml:"escape_formulas" help:"Make CSV results safe to open in a spreadsheet."`
}
