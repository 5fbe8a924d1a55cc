package profile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

const sources = "[left]\npath = 'a.csv'\n[right]\npath = 'b.csv'\n" // four lines

func loadText(t testing.TB, text string, overrides ...job.Source) (*job.Job, error) {
	t.Setenv("PATH", "")
	t.Setenv("TIEOUT_PLUGIN_PATH", "")
	request := Request{Path: "dir/p.toml"}
	copy(request.Sources[:], overrides)
	return load(context.Background(), []byte(text), request, testRegistry())
}

func testRegistry() *registry.Registry {
	return registry.New(sdk.Extension{
		Formats: []sdk.Format{
			{Name: "delimited", Extensions: []string{".csv"}, Text: true, Options: []sdk.Option{{Name: "delimiter"}, {Name: "skip-rows"}}},
			{Name: "db", Access: sdk.Locator, Options: []sdk.Option{{Name: "table", Required: true}, {Name: "certificate", Path: true}}},
		},
		Operations: []sdk.Operation{{Name: "sum"}, {Name: "mean"}, {Name: "count", Text: true}},
		Renderers:  []sdk.Renderer{{Name: "html"}, {Name: "json"}},
		Sinks:      []sdk.Sink{{Name: "store", Options: []sdk.Option{{Name: "path", Path: true, Required: true}, {Name: "replace"}}}},
	})
}

func mustLoad(t *testing.T, text string, overrides ...job.Source) *job.Job {
	t.Helper()
	j, err := loadText(t, text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEveryPartReachesTheJob(t *testing.T) {
	t.Setenv("WORKERS", "3")
	j := mustLoad(t, `
name = "costs $5, $${HOME}"
workers = "${WORKERS}"
memory = "64MB"
temp_dir = "tmp"
encoding = "cp1252"
spark = "local[2]"
spark_conf = { spark.executor.memory = "4g", "spark.ui.enabled" = false }
left = { path = "../a.csv", skip_rows = 2 }
right = { path = "host=db", format = "db", options = { table = "t", certificate = "ca.pem" } }
[rows]
key = "id"
columns = ["name", { name = "net amount", tolerance = false, relative_tolerance = 1_0.10e-3, trim = false }]
rename = { id = "ID2", name = "title" }
trim = true
tolerance = 0.10000000000000000001
differences_layout = "key"
[[summary]]
by = ["region", 2]
operations = ["sum net amount, tax", "mean tax"]
result_names = { "sum(tax)" = "levy" }
rank = "levy"
rank_by = "percent"
limit = 0x10
round = 2
[[explain]]
sum = "net amount"
by = "region"
right_by = "area"
[[check]]
summary = "summary"
result = "sum(tax)"
max = 0.10
allow_one_sided = true
[[output]]
path = "r.html"
[[output]]
dir = "out"
[[output]]
sink = "store"
options = { path = "r.db", replace = true }
`)
	same(t, j.Title, "costs $5, ${HOME}")
	same(t, j.Resources, job.Resources{Workers: 3, Memory: 64 << 20, TempDir: "dir/tmp"})
	same(t, j.Spark, &job.Spark{Master: "local[2]", Conf: []string{"spark.executor.memory=4g", "spark.ui.enabled=false"}})
	type options = map[string]string
	same(t, j.Sources, [2]job.Source{
		{Location: "dir/../a.csv", Options: options{"skip-rows": "2"}, SharedOptions: options{"encoding": "cp1252"}, Shape: job.Shape{Folder: "dir/"}},
		{Location: "host=db", Format: "db", Options: options{"table": "t", "certificate": "dir/ca.pem"}, SharedOptions: options{}, Shape: job.Shape{Folder: "dir/"}},
	})
	own := j.Rows.ColumnRules["net amount"]
	same(t, slices.Contains(own.Named.All(), "relative_tolerance"), true)
	same(t, j.Rows, &job.Rows{
		Key: []job.Pair{{"id", "ID2"}}, Columns: []job.Pair{{"name", "title"}, {"net amount", "net amount"}}, Renamed: []job.Pair{{"name", "title"}},
		Rules:       job.Rules{Trim: true, Tolerance: "0.10000000000000000001"},
		ColumnRules: map[string]job.Rules{"net amount": {RelativeTolerance: "10.10e-3", Named: own.Named}},
		SampleSeed:  job.DefaultSampleSeed, Layout: job.Layout{RowPerKey: true},
	})
	same(t, j.Summaries[0].Labels(nil), []string{"sum(net amount)", "levy", "mean(tax)"})
	same(t, j.Summaries[0].By, []job.Field{{Name: "region"}, {Position: 2}})
	same(t, j.Summaries[0].Rank, job.Rank{Result: 2, Percent: true, Limit: 16})
	same(t, j.Summaries[0].NumberFormat, "%.2f")
	same(t, j.Bridges, []job.Bridge{{Sum: []job.Pair{{"net amount", ""}}, By: []job.Pair{{"region", "area"}}, Top: job.DefaultTop}})
	same(t, j.Checks, []job.Check{{Name: "change in summary", Summary: "summary", Result: 2, Absolute: job.Limits{Max: "0.10"}, AllowAdded: true, AllowRemoved: true}})
	same(t, j.Outputs, []job.Output{
		{Format: "html", Path: "dir/r.html", Options: options{}},
		{Directory: "dir/out", Prefix: job.DefaultPrefix},
		{Sink: "store", Options: options{"path": "dir/r.db", "replace": "true"}},
	})
}

func TestASingleValueStandsForAList(t *testing.T) {
	const lists = "check = [{ count = 'matched', min = 1 }]\nexplain = [{ sum = ['a'], top = 'all' }]\nrows.null_text = ['-']\n"
	want := mustLoad(t, lists+sources)
	for _, text := range []string{
		strings.NewReplacer("[", "", "]", "").Replace(lists) + sources,
		"rows.null_text = '-'\ncheck.count = 'matched'\ncheck.min = 1\n" + sources + "[explain]\nsum = '''\na''' # one\ntop = 'all'",
	} {
		same(t, mustLoad(t, text), want)
	}
	same(t, want.Bridges[0].Top, job.AllContributions)
}

func TestATablesOwnSettingsGoOverTheCommonOnes(t *testing.T) {
	j := mustLoad(t, sources+`where = "live"
skip_footer = 1
[tables]
ignore = "tmp_*"
rename.clients = "customers"
[rows]
key = "id"
trim = true
verify = true
ignore_columns = "loaded_at"
columns.amount.tolerance = 1
[[table]]
name = "orders"
key = "order_no"
null_equal = true
verify = false
ignore_columns = "id"
right = { where = "paid", skip_footer = 0, header = false }
check = { count = "different_rows", max = 1 }
`)
	same(t, [][]string{j.Tables.Ignore, j.Tables.Renamed[0][:]}, [][]string{{"tmp_*"}, {"clients", "customers"}})
	same(t, []bool{j.Rows.ByType, j.Rows.PairAlike, j.Rows.StrictNulls}, []bool{true, true, true})
	own := j.Tables.Own[0]
	same(t, own.Rows.Key, []job.Pair{{"order_no", "order_no"}})
	same(t, own.Rows.Ignore, []string{"loaded_at", "id"})
	same(t, []bool{own.HasKey, own.Rows.Rules.Trim, own.Rows.Verify, own.Rows.StrictNulls, own.NoHeader[job.Right]}, []bool{true, true, false, false, true})
	amount := own.Rows.ColumnRules["amount"]
	same(t, []any{amount.Tolerance, amount.NullEqual}, []any{"1", true})
	same(t, own.Shapes[job.Right], job.Shape{Where: []string{"live", "paid"}, Folder: "dir/"})
	same(t, own.Checks, []job.Check{{Name: "different_rows", Count: "different_rows", Absolute: job.Limits{Max: "1"}}})
}

func TestAdviceNamesKeys(t *testing.T) {
	for want, settings := range map[string][]sdk.Setting{
		"skip_footer = 2 in [left]":                                                   {{Name: "skip-footer", Value: "2", Side: "left"}},
		"header = false in [left] and [right]":                                        {{Name: "no-header"}},
		`skip_rows = 1 and options.sheet = "Q1" in [right]`:                           {{Name: "skip-rows", Value: "1", Option: true, Side: "right"}, {Name: "sheet", Value: "Q1", Option: true, Side: "right"}},
		`where = ["a IN (1,2)"] in [left]`:                                            {{Name: "where", Value: "a IN (1,2)", Side: "left"}},
		`left_thousands = "." in [rows.columns."net pay"]`:                            {{Name: "thousands", Value: ".", Side: "left", Column: "net pay"}},
		`key = ["a", "b,c"] in [rows], and memory = "1GB" above the first table`:      {{Name: "key", Value: `a,"b,c"`}, {Name: "memory", Value: "1GB"}},
		`rename = { a = "b" } and tolerance = 0.01 and strict_nulls = true in [rows]`: {{Name: "rename", Value: "a=b"}, {Name: "tolerance", Value: "0.01"}, {Name: "strict-nulls"}},
		"dir in [[output]]":                                                           {{Name: "output-dir"}},
		"--no-progress":                                                               {{Name: "no-progress"}},
	} {
		same(t, Wording(&job.Job{})(settings...), want)
	}
	inMatch := Wording(&job.Job{Match: &job.Match{}})
	same(t, inMatch(sdk.Setting{Name: "accounting", Side: "left", Column: "net"}, sdk.Setting{Name: "amount", Value: "net", Side: "left"}), `left_accounting = true and amount = "net" in [match]`)
}

func TestWhenRowsAreDiffed(t *testing.T) {
	const summary = "[[summary]]\noperations = 'sum a'\n"
	for text, want := range map[string]string{
		"":                       "diff",
		"[rows]":                 "diff",
		summary:                  "none",
		"[[explain]]\nsum = 'a'": "match",
		summary + "[[check]]\ncount = 'only_in_left'\nmax = 0": "diff",
	} {
		got := "diff"
		if rows := mustLoad(t, sources+text).Rows; rows == nil {
			got = "none"
		} else if rows.MatchOnly {
			got = "match"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOverridesStartFromTheWorkingDirectory(t *testing.T) {
	j := mustLoad(t, "left.path = '${TIEOUT_TEST_UNSET}'", job.Source{Location: "x.csv"}, job.Source{Location: "-"})
	same(t, []string{j.Sources[0].Location, j.Sources[1].Location}, []string{"x.csv", "-"})
}

func TestMistakes(t *testing.T) {
	const summary = "[[summary]]\nname = 's'\noperations = ['sum a', 'mean a']\n" // lines 5 to 7
	for text, want := range map[string]string{
		"version = 2\nnovelty = 1":     "line 1: version: this tieout reads profiles of version 1, not 2",
		"":                             "p.toml: left.path: missing",
		"workers = '4'":                "line 1: workers: found text; expected a whole number",
		"name = 'a'\nname = 'b'":       "line 2: name: ",
		`name = "C:\data"`:             "single quotes",
		"name = '${TIEOUT_TEST_NONE}'": "name: the environment variable TIEOUT_TEST_NONE is not set",
		"name = '${a b}'":              "write $${",
		"Name = 'a'":                   `Name: unknown key; did you mean "name"?`,
		"plugins.x.sha256 = 'ab'":      "plugins.x.sha256: expected the 64",
		"memory = 'lots'\n" + sources:  "line 1: memory: ",
		"delimiter = ';'\ninput_format = 'db'\ninput_options.table = 't'\n" + sources: "line 1: delimiter: the sources' format has no such option",

		sources + "key = 'id'":                                    "line 5: right.key: unknown key; it belongs in [rows]",
		sources + "format = 'delimted'":                           "line 5: right.format: unknown format",
		sources + "format = 'db'":                                 `right.options: format db needs the option "table"`,
		sources + "options.delimeter = ';'":                       `right.options.delimeter: format delimited has no such option; did you mean "delimiter"?`,
		sources + "[rows]\nkey = [\n'a',\n1]":                     "line 8: rows.key[2]: found the number 1; expected text in quotes",
		sources + "[rows]\nkey = ['a']\nright_key = ['a', 'b']":   "line 7: rows.right_key: it lists 2 and key lists 1",
		sources + "[rows]\nleft_delimiter = ';'":                  `it belongs in [left], as "delimiter"`,
		sources + "[rows]\ntolerance = -1":                        "line 6: rows.tolerance: a tolerance is",
		sources + "[rows]\ntolerance = nan":                       "rows.tolerance: found the number nan",
		sources + "[rows]\ntolerance = '0,01'":                    "rows.tolerance: found text; expected a number",
		sources + "[rows.columns.'a b']\ntolerence = 1":           `line 6: rows.columns."a b".tolerence: unknown key; did you mean "tolerance"?`,
		sources + "[rows]\ncolumns = ['a']\n[rows.columns.a]":     `{ name = "b", trim = true }`,
		sources + "[rows]\nsample_size = 1\n[[explain]]\nsum='a'": "a bridge needs every row",
		sources + "[[rows]]":                                      "rows: expected a table",
		sources + "[[explain]]\nby = 'a'":                         "line 5: explain[1].sum: missing",
		sources + "[[summary]]\noperations = ['summ a']":          `line 6: summary[1].operations[1]: unknown operation "summ"; did you mean sum?`,
		sources + "[[summary]]\nname = 'Checks'":                  "another result table",
		sources + "[[summary]]\nname = '../x'":                    "cannot hold a slash",
		sources + summary + "group = 'a'":                         `did you mean "by"?`,
		sources + summary + "limit = 3":                           "add rank = 1",
		sources + summary + "rank = 3":                            `summary[1].rank: unknown result "3"`,
		sources + summary + "locale = 'xx_YY'":                    "summary[1].locale: ",
		sources + summary + "rename = { b = 'c' }":                `unknown left column "b"`,
		sources + summary + summary:                               "line 9: summary[2].name: an earlier summary",
		sources + summary + "[rows]\nleft_thousands = '.'":        `"a" on the left has a decimal comma and "a" on the right has not`,

		sources + "drop_zero = true":                               "line 5: right.drop_zero: it needs sum_duplicates",
		sources + "sum_duplicates = 'a'":                           "line 5: right.sum_duplicates: it needs a key",
		sources + "where = [\n'a',\n'b = (']":                      "line 7: right.where[2]: ",
		sources + "skip_footer = -1":                               "right.skip_footer: -1 is too small",
		sources + "where.x = 'a'":                                  "right.where: found a list or a table",
		sources + "[rows]\npair_duplicates = true":                 "rows.pair_duplicates: it needs a key",
		sources + "[rows]\nrow_layout = 'column'":                  `did you mean "columns"?`,
		sources + "[rows]\ntrim = [true]":                          "line 6: rows.trim: found a list or a table",
		sources + "[[explain]]\nsum = 'a'\ntop = 'every'":          `line 7: explain[1].top: it takes a whole number or all`,
		"check = [{ max = 1 }, { max = 'x' }]\n" + sources:         "line 1: check[2].max: found text",
		sources + "[match]\n[rows]":                                "line 6: rows: it cannot be combined with [match]",
		sources + "[match]\ntrim = true":                           "match.trim: unknown key",
		sources + "[tables]\n" + summary:                           "line 6: summary: it applies to one pair of tables",
		sources + "[[table]]\nkey = 'a'":                           "table[1].name: missing",
		sources + "[[table]]\nname = 'a'\nleft = { filter = 'b' }": `table[1].left.filter: unknown key; did you mean "where"?`,

		sources + "[[check]]\ncount = 'open_left'\nmax = 0":                       "has no [match]",
		sources + "[[check]]\ncount = 'suspicions'\nmax_percent = 1":              "no share of anything",
		sources + "[[check]]\nbridge = 'a'\nmax = 0":                              `add an [[explain]] with sum = "a"`,
		sources + "[[explain]]\nsum='a'\n[[check]]\nbridge='a'\nterm='add'":       `check[1].term: unknown term "add"`,
		sources + summary + "[[check]]\nsummary = 't'\nmax = 1":                   `line 9: check[1].summary: unknown summary "t"`,
		sources + summary + "[[check]]\nsummary = 's'\nmax = 1":                   "check[1].result: missing; choose from sum(a), mean(a)",
		sources + summary + "[[check]]\nsummary = 's'\nresult = 'sum a'\nmax = 1": `unknown result "sum a"`,
		sources + "[[check]]\ncount = 'only_left'\nmax = 0":                       `did you mean "only_in_left"?`,
		sources + "[[check]]\ncount = 'matched'":                                  "line 5: check[1]: it has no limit",
		sources + "[[check]]\nmax = 1":                                            "it has no subject",
		sources + "[[check]]\ncount = 'matched'\nmin = 2\nmax = 1":                "line 7: check[1].min: it is above max",
		sources + "[[check]]\ncount = 'matched'\nmin_percent = -2":                "leave out the minus",
		sources + "[[check]]\ncount = 'different_rows'\nmax = 0":                  "could never fail",
		sources + "[rows]\nkey = 'a'\n[[check]]\ncolumn = 'a'\nmax = 0":           "is in the key",
		sources + "[rows]\nkey='a'\ncolumns='b'\n[[check]]\ncolumn='c'\nmax=0":    `line 9: check[1].column: column "c" is not compared`,

		sources + "[[output]]\nformat = 'htm'":                           "line 6: output[1].format: unknown output format",
		sources + "[[output]]\nsink = 'stor'":                            "line 6: output[1].sink: unknown sink",
		sources + "[[output]]\nsink = 'store'\npath = 'x'":               "line 7: output[1].path: a sink takes its destination as an option",
		sources + "[[output]]\nsink = 'store'\noptions.pth = 'x'":        `did you mean "path"?`,
		sources + "[[output]]\nformat='json'\n[[output]]\nformat='html'": "output[2].path: an earlier output goes to standard output too",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.toml")
	text := "name = 'x'\n" + sources
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{"\xef\xbb\xbf" + strings.ReplaceAll(text, "\n", "\r\n"), utf16, text + strings.Repeat("#", maxBytes)} {
		if err := os.WriteFile(path, []byte(saved), 0o644); err != nil {
			t.Fatal(err)
		}
		j, err := Load(t.Context(), Request{Path: path}, testRegistry())
		if tooLong := len(saved) > maxBytes; tooLong != errors.Is(err, sdk.ErrRefused) || !tooLong && (err != nil || j.Title != "x") {
			t.Errorf("%.20q: got %v", saved, err)
		}
	}
}

func TestTextAndKeysReadBack(t *testing.T) {
	t.Setenv("PATH", "")
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"$", "${", "{", "}", `"`, `\`, "\n", "#", "\x1b", "\u202e"}))
	rapid.Check(t, func(r *rapid.T) {
		name := strings.Join(rapid.SliceOf(pieces).Draw(r, "name"), "")
		line := Key(name) + " = " + Text(name)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsPrint(c) }) {
			r.Fatalf("%q is not one printable line", line)
		}
		j, err := load(r.Context(), []byte(sources+"[rows.rename]\n"+line), Request{}, testRegistry())
		if err != nil || j.Rows.Renamed[0] != (job.Pair{name, name}) {
			r.Fatalf("%s: got %v, %v", line, j, err)
		}
	})
}

// go-toml panics if an error points outside the document, as it would for a table given as a value.
func TestAnyKeyTakesAnyShapeWithoutAPanic(t *testing.T) {
	t.Setenv("PATH", "")
	parts := rapid.SampledFrom(strings.Fields("rows columns key trim check max table left where match pass summary by explain top output options spark_conf plugins name x"))
	values := rapid.SampledFrom([]string{"1", "'a'", "true", "1.5", "[]", "{}", "['a', 1]", "[[1]]", "{ name = 'a' }", "[{ x = { y = 1 } }]", "07:00:00"})
	rapid.Check(t, func(r *rapid.T) {
		text := "right.path = 'b.csv'\n"
		for range rapid.IntRange(1, 3).Draw(r, "lines") {
			key := strings.Join(rapid.SliceOfN(parts, 1, 3).Draw(r, "key"), ".")
			text += rapid.SampledFrom([]string{"[" + key + "]", "[[" + key + "]]", key + " = " + values.Draw(r, "value")}).Draw(r, "line") + "\n"
		}
		j, err := load(r.Context(), []byte(text), Request{Path: "p.toml", Sources: [2]job.Source{{Location: "a.csv"}}}, testRegistry())
		if (j == nil) == (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "p.toml") {
			r.Fatalf("%s: got %v, %v", text, j, err)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(sources + "[rows]\nkey = 'a'\ncolumns = [{name = 'b', tolerance = 1e-3}]\n[[check]]\ncolumn = 'b'\nmax = 1")
	f.Add(sources + "[[summary]]\nby = [1]\noperations = ['sum a']\nrank = 1\n[summary.result_names]\n1 = 'x'\n[[check]]\nsummary = 'summary'\nmin = 0")
	f.Add("spark = 'x'\nspark_conf.a.b = 1\n" + sources + "[[explain]]\nsum = '$${a}'\n[[output]]\nsink = 'store'\noptions = {path = 'x'}")
	f.Fuzz(func(t *testing.T, text string) {
		j, err := loadText(t, text)
		if (j == nil) == (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "dir/p.toml") {
			t.Errorf("got %v, %v", j, err)
		}
	})
}
