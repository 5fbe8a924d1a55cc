package profile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/job"
	numbers "github.com/tieout/tieout/host/internal/value/number"
)

// otherTables are the names of the result tables that are not summaries.
const otherTables = "only_in_left only_in_right differences duplicate_keys bridges contributions checks"

func (b *builder) addSummary(s *summary) {
	built := job.Summary{Name: b.summaryName(s), Renamed: s.Rename.strings(), IgnoreCase: bool(s.IgnoreCase), OmitMissing: bool(s.Narm)}
	for i, f := range s.By {
		if f == (field{}) {
			b.fault(s.at("by").item(i), "the name is empty; give a column with no name by its position")
		}
		built.By = append(built.By, job.Field(f))
	}
	if len(s.Operations) == 0 {
		b.fault(s.at("operations"), `missing; write, for instance, operations = ["sum amount"]`)
	}
	parsed := len(s.Operations) > 0
	for i, text := range s.Operations.strings() {
		results, err := parseOperation(text, b.registry.Operations())
		parsed = b.accept(s.at("operations").item(i), err) && parsed
		built.Results = append(built.Results, results...)
	}
	if parsed {
		b.checkRenamed(s.get("rename"), built.Names(job.Left))
		b.nameResults(s, &built)
		b.rank(s, &built)
	} else {
		built.Results = nil // so that checks do not report results that are missing for this reason
	}
	b.formatNumbers(s, &built)
	b.job.Summaries = append(b.job.Summaries, built)
}

// summaryName also names a table and a file, and many of those ignore letter case.
func (b *builder) summaryName(s *summary) string {
	name := string(s.Name)
	if name == "" && len(b.doc.Summaries) == 1 {
		name = "summary"
	} else if name == "" {
		name = "summary_" + strconv.Itoa(len(b.job.Summaries)+1)
	}
	switch {
	case slices.Contains(strings.Fields(otherTables), strings.ToLower(name)):
		b.fault(s.at("name"), "%q is the name of another result table; choose another", name)
	case slices.ContainsFunc(b.job.Summaries, func(other job.Summary) bool { return strings.EqualFold(other.Name, name) }):
		b.fault(s.at("name"), "an earlier summary is named %q too; give each its own name", name)
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl):
		b.fault(s.at("name"), "it also names a result file, so it cannot hold a slash or a control character; leave those out")
	}
	return name
}

func (b *builder) nameResults(s *summary, built *job.Summary) {
	labels := built.Labels(nil)
	for _, which := range slices.Sorted(maps.Keys(s.ResultNames)) {
		at, name := s.get("result_names").at(which), string(s.ResultNames[which])
		switch result := b.findResult(at, which, labels); {
		case result == 0:
		case name == "" || built.Results[result-1].Name != "":
			b.fault(at, "give result %d one name, which is not empty", result)
		default:
			built.Results[result-1].Name = name
		}
	}
}

// findResult returns the number of a result, from 1, or 0 after recording a mistake.
// There may be several sets of labels to look in.
func (b *builder) findResult(at *node, which string, sets ...[]string) int {
	for _, labels := range sets {
		if first := slices.Index(labels, which); first >= 0 {
			if slices.Contains(labels[first+1:], which) {
				b.fault(at, "several results are called %q; give the number of one, from 1", which)
				return 0
			}
			return first + 1
		}
	}
	if result, err := strconv.Atoi(which); err == nil && result >= 1 && result <= len(sets[0]) {
		return result
	}
	b.among(at, "result", which, sets[0])
	return 0
}

// resultOf finds a result by its name, by the label that the name replaced, or by its number.
func (b *builder) resultOf(at *node, which scalar, s *job.Summary) int {
	unnamed := job.Summary{Results: slices.Clone(s.Results)}
	for i := range unnamed.Results {
		unnamed.Results[i].Name = ""
	}
	return b.findResult(at, string(which), s.Labels(nil), unnamed.Labels(nil))
}

func (b *builder) rank(s *summary, built *job.Summary) {
	if s.get("rank") == nil {
		b.forbid(s.node, "it needs a result to rank by; add rank = 1", "rank_by", "limit")
		return
	}
	built.Rank = job.Rank{
		Result:  b.resultOf(s.at("rank"), s.Rank, built),
		Percent: b.choice(s.node, "rank_by", "change", s.RankBy, "absolute", "percent") == "percent",
		Limit:   uint64(b.between(s.at("limit"), s.Limit, 1, math.MaxInt64)),
	}
}

func (b *builder) formatNumbers(s *summary, built *job.Summary) {
	if s.Round != nil {
		b.forbid(s.node, "round says how to print numbers too; keep one of the two", "format")
		built.NumberFormat = fmt.Sprintf("%%.%df", b.between(s.at("round"), s.Round, 1, 50))
	} else if s.get("format") != nil {
		_, err := numbers.ParseFormat(string(s.Format))
		b.accept(s.at("format"), err)
		built.NumberFormat = string(s.Format)
	}
	if s.Locale == "" {
		if b.hasDecimalComma(built) {
			built.Locale = job.Locale{Point: ','}
		}
		return
	}
	locale, err := numbers.LocaleFromEnv(func(string) string { return string(s.Locale) })
	if b.accept(s.at("locale"), err) && locale == numbers.CLocale() && !isCLocale(string(s.Locale)) {
		b.fault(s.at("locale"), `%q is unknown, or spells numbers as C does; write a name such as "de_DE.UTF-8", or leave it out`, s.Locale)
	}
	built.Locale = job.Locale(locale)
}

func isCLocale(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	return name == "C" || name == "POSIX"
}

// hasDecimalComma reports whether [rows] gives one to all of a summary's numbers, on both sides.
func (b *builder) hasDecimalComma(s *job.Summary) (found bool) {
	if b.job.Rows == nil {
		return false
	}
	for _, result := range s.Results {
		if op, _ := job.FindOperation(b.registry.Operations(), result.Operation); op.Text {
			continue
		}
		for _, f := range result.Fields {
			rules, own := b.job.Rows.ColumnRules[f.Name]
			if !own {
				rules = b.job.Rows.Rules
			}
			for side, comma := range rules.DecimalComma {
				if found = comma || rules.Thousands[side] == "."; !found {
					return false
				}
			}
		}
	}
	return found
}
