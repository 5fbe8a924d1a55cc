// Package streamdiff reads a csv-stream-diff YAML config as a job.
package streamdiff

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

const maxFileBytes = 1 << 20

// A Config is a job and what the user should be told about it.
type Config struct {
	// Job's first output is the summary on stdout.
	Job          *job.Job
	ShowProgress bool
	// Note is empty unless the later defaults apply.
	Note     string
	Warnings []string
}

// An Override replaces the value of a key, such as sampling.size, for one run.
type Override struct{ Key, Value string }

// Load reads a config. Its relative paths start from the working directory. The warnings are
// worth showing even with an error, as a misspelt section explains a missing one.
func Load(path string, overrides ...Override) (c Config, err error) {
	text, err := readFile(path)
	if err == nil {
		c, err = parse(text, overrides)
	}
	for i, warning := range c.Warnings {
		c.Warnings[i] = "config " + path + ": " + warning
	}
	if err != nil {
		return c, fmt.Errorf("config %s: %w", path, err)
	}
	c.Job.Protected = []string{path}
	return c, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(text) > maxFileBytes {
		err = fmt.Errorf("%w: a config may have at most %d MB", sdk.ErrRefused, maxFileBytes>>20)
	}
	return text, err
}

func parse(text []byte, overrides []Override) (c Config, err error) {
	var e expander
	user, err := e.parse(text)
	if err != nil {
		return c, err
	}
	for _, o := range overrides {
		user.override(o.Key, o.Value)
	}
	later := laterKey(user)
	r := &reader{root: defaults(later != ""), warnings: slices.Compact(e.warnings)}
	r.root.overlay(user)
	r.checkSections()
	c.Job = &job.Job{
		Command:   job.Diff,
		Sources:   [2]job.Source{r.source("left"), r.source("right")},
		Rows:      r.rows(later != ""),
		Resources: r.resources(),
		Outputs:   []job.Output{{Format: "json"}, r.folder()},
	}
	c.ShowProgress, c.Warnings = r.flag("performance.show_progress"), r.warnings
	c.Job.Settings = r.root.appendJSON(nil)
	if later != "" {
		c.Note = laterNote(later, user, &c)
	}
	return c, r.err
}

// override sets a dotted key, unless something on the way to it is not a section.
func (v *value) override(path, text string) {
	section, rest, nested := strings.Cut(path, ".")
	switch {
	case v.kind != mapping:
	case !nested:
		v.set(path, &value{kind: quoted, text: text})
	default:
		if v.at(section).kind == null {
			v.set(section, newMapping())
		}
		v.at(section).override(rest, text)
	}
}

// checkSections is strict where csv-stream-diff is, and elsewhere warns of what that ignores.
func (r *reader) checkSections() {
	known := defaults(true)
	known.at("output").set("differences_layout", &value{})
	r.checkKeys("", false, append(known.keys, "files", "keys", "compare")...)
	for _, section := range []string{"csv", "sampling", "performance", "output"} {
		r.checkKeys(section, false, known.at(section).keys...)
	}
	for _, section := range []string{"csv.left", "csv.right", "comparison"} {
		r.checkKeys(section, true, known.at(section).keys...)
	}
	r.checkKeys("files", false, "left", "right")
	r.checkKeys("keys", false, "left", "right")
}

func (r *reader) source(side string) job.Source {
	dialect := "csv." + side + "."
	options := map[string]string{
		"detect":    "false",
		"encoding":  r.text(dialect + "encoding"),
		"delimiter": r.character(dialect + "delimiter"),
		"quote":     cmp.Or(r.character(dialect+"quotechar"), "none"),
	}
	if escape := r.character(dialect + "escapechar"); escape != "" {
		options["escape"], options["keep-null"] = escape, "false" // as Python reads it
	}
	r.required(dialect + "delimiter")
	if err := location.CheckEncoding(options["encoding"]); err != nil {
		r.fail(dialect+"encoding", "has an %v", err)
	}
	if !slices.Contains([]string{"", "\n", "\r", "\r\n"}, r.text(dialect+"newline")) {
		r.fail(dialect+"newline", `must be "", "\n", "\r" or "\r\n"`)
	}
	// The options are shared ones so that a flag may name a format that lacks them.
	return job.Source{Location: r.required("files." + side), Format: "delimited", SharedOptions: options}
}

func (r *reader) rows(later bool) *job.Rows {
	r.listComparedColumns()
	rows := &job.Rows{
		Key: r.pairs("keys"), Columns: r.pairs("compare"), ExactNames: true, DropIn: true, Rules: r.rules(),
		SampleSize: r.integer("sampling.size", 0), SampleSeed: r.integer("sampling.seed", math.MinInt64),
		Layout: job.Layout{
			RowPerKey:  later,
			OmitRows:   !r.flag("output.include_full_rows"),
			Normalized: r.flag("output.include_normalized_values"),
		},
	}
	if r.root.at("output.differences_layout").kind != null {
		rows.Layout.RowPerKey = r.choice("output.differences_layout", "cell", "key") == "key"
	}
	return rows
}

// listComparedColumns rewrites a compare section that maps left names to right ones as two lists.
func (r *reader) listComparedColumns() {
	section := r.root.at("compare")
	if section.kind != mapping {
		r.fail("compare", "is required, with lists named left and right or a mapping of left names to right ones")
		return
	}
	left, right := section.at("left"), section.at("right")
	isLists := left.kind == list || right.kind == list || left.isScalar() && right.isScalar() && len(section.keys) == 2
	if isLists {
		r.checkKeys("compare", false, "left", "right")
	} else {
		left, right = &value{kind: list, line: section.line}, &value{kind: list, line: section.line}
		for _, name := range section.keys {
			left.items = append(left.items, &value{kind: quoted, text: name})
			right.items = append(right.items, section.members[name])
		}
	}
	*section = *newMapping()
	section.set("left", left)
	section.set("right", right)
}

func (r *reader) rules() job.Rules {
	rules := job.Rules{
		IgnoreCase: r.flag("comparison.case_insensitive"),
		Trim:       r.flag("comparison.trim_whitespace"),
		NullEqual:  r.flag("comparison.treat_null_as_equal"),
		Numeric:    r.flag("comparison.normalize_numeric_values"),
		Boolean:    r.flag("comparison.normalize_boolean_values"),
	}
	rules.NullAsZero = r.flag("comparison.treat_null_as_zero_for_numeric") && rules.NullEqual
	const tolerance, places = "comparison.numeric_tolerance", "comparison.numeric_decimal_places"
	if text := r.text(tolerance); text != "" {
		if err := rule.Set(&rules, "tolerance", text); err != nil {
			r.fail(tolerance, "is wrong: %v", err)
		}
		r.setEffective(tolerance, text)
	}
	if r.text(places) != "" {
		rules.Round, rules.DecimalPlaces = true, int(r.integer(places, 0))
	}
	return rules
}

func (r *reader) resources() job.Resources {
	const workers, buckets = "performance.workers", "performance.bucket_count"
	// Chunks, reports and buckets are checked and echoed, but the engine sizes its own.
	r.integer("performance.chunk_size", 1)
	r.integer("performance.report_every_rows", 1)
	resources := job.Resources{
		Workers:  int(r.integer(workers, 0)),
		TempDir:  r.text("performance.temp_directory"),
		KeepTemp: r.flag("performance.keep_temp_files"),
	}
	resolved := cmp.Or(resources.Workers, runtime.GOMAXPROCS(0))
	r.setEffective(workers, strconv.Itoa(resolved))
	if r.integer(buckets, 0) == 0 {
		r.setEffective(buckets, strconv.Itoa(max(64, 8*resolved)))
	}
	resources.Workers = min(resources.Workers, runtime.GOMAXPROCS(0))
	return resources
}

func (r *reader) folder() job.Output {
	return job.Output{
		Directory:   cmp.Or(r.text("output.directory"), "."),
		Prefix:      r.text("output.prefix"),
		TextSummary: r.choice("output.summary_format", "json", "text", "both") != "json",
	}
}
