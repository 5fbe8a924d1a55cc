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
