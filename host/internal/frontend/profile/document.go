package profile

// These structs are the profile's grammar. The published JSON Schema is made from their tags.

type document struct {
	place
	Version *int64 `toml:"version" help:"The version of the profile's grammar."`
	Name    string `toml:"name" help:"The title of the reports."`

	InputFormat  string            `toml:"input_format" help:"The format of both sides."`
	InputOptions map[string]scalar `toml:"input_options" help:"Options of both sides' formats."`
	dialect

	Workers   *int64            `toml:"workers" help:"How many threads to use. The default is one for each CPU."`
	Memory    scalar            `toml:"memory" help:"The most memory to use, such as 256MB or 4GB."`
	TempDir   string            `toml:"temp_dir" help:"The folder for temporary files."`
	Spark     string            `toml:"spark" help:"Run on the Spark cluster with this master URL."`
	SparkConf sparkConf         `toml:"spark_conf" help:"Spark properties."`
	Plugins   map[string]plugin `toml:"plugins" help:"Plugins to pin, by name."`

	Left      source      `toml:"left" help:"The left, or earlier, source."`
	Right     source      `toml:"right" help:"The right, or later, source."`
	Rows      *rows       `toml:"rows" help:"How rows are matched and compared."`
	Summaries []summary   `toml:"summary" help:"Numerical summaries, group by group."`
	Bridges   []bridge    `toml:"explain" help:"Bridges from each total on the left to that on the right."`
	Checks    []criterion `toml:"check" help:"Rules that decide the exit status."`
	Outputs   []output    `toml:"output" help:"Where the results go."`
}

type dialect struct {
	Delimiter string `toml:"delimiter" help:"The separator of delimited text. It is detected by default."`
	Encoding  string `toml:"encoding" help:"The encoding of text, such as cp1252. The default is UTF-8."`
	SkipRows  *int64 `toml:"skip_rows" help:"How many rows stand above the header. It is detected by default."`
}

type plugin struct {
	place
	SHA256 string `toml:"sha256" required:"" help:"The SHA-256 that the plugin's executable must have, in hexadecimal."`
}

type source struct {
	place
	Path    string            `toml:"path" help:"A file, from the profile's folder; a URL; or - for standard input."`
	Format  string            `toml:"format" help:"The format. The default goes by the extension or URL scheme."`
	Options map[string]scalar `toml:"options" help:"Options of the format."`
	Header  *bool             `toml:"header" help:"false if the source has no column names. Only summaries can read it then."`
	dialect
}

type rows struct {
	ruled
	Key           []string          `toml:"key" help:"The columns that identify a row. Without them, whole rows are matched."`
	RightKey      []string          `toml:"right_key" help:"The key's names on the right."`
	Columns       columns           `toml:"columns" help:"A list of the only columns to compare, or a table of rules for single columns."`
	RightColumns  []string          `toml:"right_columns" help:"The listed columns' names on the right."`
	IgnoreColumns []string          `toml:"ignore_columns" help:"Columns to leave out."`
	Rename        map[string]string `toml:"rename" help:"The right name of each left column that has another."`

	SampleSize *int64 `toml:"sample_size" help:"Compare only this many left keys."`
	SampleSeed *int64 `toml:"sample_seed" help:"The seed that picks the sample."`
	Verify     bool   `toml:"verify" help:"Compare equal rows byte for byte instead of by their hashes."`
	ExitCode   bool   `toml:"exit_code" help:"End with status 3 on any difference."`
	MatchOnly  bool   `toml:"match_only" help:"Match rows for the bridges, and report no row diff."`

	DifferencesLayout string `toml:"differences_layout" enum:"cell,key" help:"Give the differences table a row for each cell or for each key."`
	NoFullRows        bool   `toml:"no_full_rows" help:"Leave the JSON of whole rows out of the result tables."`
	NormalizedValues  bool   `toml:"normalized_values" help:"Add the forms in which cells were compared to the differences table."`
}

// A column stands in a list, where it has a name, or in a table under its name.
type column struct {
	ruled
	Name string `toml:"name" help:"The column's left name, where it stands in a list."`
}

type summary struct {
	place
	Name        string            `toml:"name" help:"The name that checks, reports and sinks know the summary by."`
	By          []field           `toml:"by" help:"The columns to group by, as names or as positions from 1."`
	Operations  []string          `toml:"operations" required:"" help:"Operations and their columns, such as \"sum Net amount\"."`
	Rename      map[string]string `toml:"rename" help:"Right names of left columns, beyond those that [rows] gives."`
	ResultNames map[string]string `toml:"result_names" help:"New names of results, by label or by number from 1."`
	Rank        scalar            `toml:"rank" help:"Order the groups by the change in this result: a label, a name or a number from 1."`
	RankBy      string            `toml:"rank_by" enum:"absolute,percent" help:"The change to rank by."`
	Limit       *int64            `toml:"limit" help:"Report only this many ranked groups. Checks still see them all."`
	IgnoreCase  bool              `toml:"ignore_case" help:"Fold A to Z in groups and in countunique."`
	Narm        bool              `toml:"narm" help:"Omit the values NA, N/A and NaN."`
	Format      string            `toml:"format" help:"Print numbers in this printf format."`
	Round       *int64            `toml:"round" help:"Print numbers with this many decimal places."`
	Locale      string            `toml:"locale" help:"Read and print numbers as this locale does, such as de_DE.UTF-8."`
}

type bridge struct {
	place
	Name     string            `toml:"name" help:"The bridge's title."`
	Sum      []string          `toml:"sum" required:"" help:"The columns whose totals are explained."`
	RightSum []string          `toml:"right_sum" help:"Their names on the right."`
	By       []string          `toml:"by" help:"The columns to group by."`
	RightBy  []string          `toml:"right_by" help:"Their names on the right."`
	Rename   map[string]string `toml:"rename" help:"Right names of left columns, beyond those that [rows] gives."`
	Top      *int64            `toml:"top" help:"How many of the greatest contributions to list. The default is 5."`
}

type criterion struct {
	place
	Name    string `toml:"name" help:"The check's title."`
	Count   string `toml:"count" help:"Bound this count of the row diff."`
	Column  string `toml:"column" help:"Bound the mismatches in this column."`
	Summary string `toml:"summary" help:"Bound the change of this summary in every group."`
	Result  scalar `toml:"result" help:"The summary's result, if it has several: a label, a name or a number from 1."`

	Max        number `toml:"max" help:"The greatest count, or size of change, that passes."`
	Min        number `toml:"min" help:"The least count, or size of change, that passes."`
	MaxPercent number `toml:"max_percent" help:"The greatest share of the rows, or size of percentage change, that passes."`
	MinPercent number `toml:"min_percent" help:"The least share of the rows, or size of percentage change, that passes."`

	AllowOneSided    bool `toml:"allow_one_sided" help:"Pass groups that are on one side only."`
	AllowAdded       bool `toml:"allow_added" help:"Pass groups that are only on the right."`
	AllowRemoved     bool `toml:"allow_removed" help:"Pass groups that are only on the left."`
	AllowUnavailable bool `toml:"allow_unavailable" help:"Pass groups whose change is unavailable, such as a percentage of zero."`
}

type output struct {
	place
	Format         string            `toml:"format" help:"Render a report as table, json, markdown, junit or html."`
	Path           string            `toml:"path" help:"The report's file. The default is standard output."`
	Sink           string            `toml:"sink" help:"Deliver the result tables to this sink."`
	Options        map[string]scalar `toml:"options" help:"Options of the format or sink."`
	Dir            string            `toml:"dir" help:"Write the result tables to this folder, as CSV files."`
	Prefix         *string           `toml:"prefix" help:"Start the names of the folder's files with this. The default is comparison_."`
	EscapeFormulas bool              `toml:"escape_formulas" help:"Make CSV results safe to open in a spreadsheet."`
}
