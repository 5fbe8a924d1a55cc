package cli

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
)

// jobOf returns the job of an explain or tables command, whose words have no spaces.
func jobOf(words string) (*job.Job, error) {
	line, err := parse(strings.Fields(words))
	if err != nil {
		return nil, err
	}
	j := newJob(line.command.name, "a", "b")
	return j, applyFlags(j, line.grammar.(flagGroup))
}

func mustJob(t *testing.T, words string) *job.Job {
	t.Helper()
	j, err := jobOf(words)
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

func TestASidesStepsFollowOrOutrankTheCommonOnes(t *testing.T) {
	j := mustJob(t, `tables a b --left-where l --where c --left-skip-footer 0 --skip-footer 2 --no-header --right-names x,"y,z"
		--derive n=f(1,2) --sum-duplicates net --right-sum-duplicates amount --right-drop-zero --fill-down p --fill-down q`)
	derive, fill := []string{"n=f(1,2)"}, []string{"p", "q"}
	same(t, j.Sources[job.Left].Shape, job.Shape{FillDown: fill, Derive: derive, Where: []string{"c", "l"}, SumDuplicates: []string{"net"}})
	same(t, j.Sources[job.Right].Shape, job.Shape{
		Names: []string{"x", "y,z"}, SkipFooter: 2, FillDown: fill, Derive: derive, Where: []string{"c"}, SumDuplicates: []string{"amount"}, DropZero: true,
	})
	same(t, []bool{j.Sources[job.Left].NoHeader, j.Sources[job.Right].NoHeader}, []bool{true, false})
}

func TestASidesRuleOutranksTheCommonOneWhereverItStands(t *testing.T) {
	rows := mustJob(t, `explain a b --sum v --left-thousands _ --thousands , --null-text - --null-text a,b --rule v:thousands=`).Rows
	same(t, rows.Rules.Thousands, [2]string{"_", ","})
	same(t, rows.Rules.NullTexts.All(), []string{"-", "a,b"})
	same(t, rows.ColumnRules["v"].Thousands, [2]string{})
}

func TestTables(t *testing.T) {
	j := mustJob(t, "tables a b --tables x*,y --ignore-tables z --rename-tables l=r --evidence --dismiss p,q --dismiss r")
	same(t, j.Tables, &job.Tables{Include: []string{"x*", "y"}, Ignore: []string{"z"}, Renamed: []job.Pair{{"l", "r"}}})
	same(t, []bool{j.Rows.ByType, j.Rows.PairAlike, j.Rows.StrictNulls, j.Evidence}, []bool{true, true, true, true})
	same(t, j.Dismissed, []string{"p", "q", "r"})
	same(t, mustJob(t, "tables a b --null-equal").Rows.StrictNulls, false)
}

func TestResultsForPeople(t *testing.T) {
	j := mustJob(t, "explain a b --sum v --top all --show name,city --row-layout columns")
	same(t, []any{j.Bridges[0].Top, j.Rows.Show, j.Rows.Layout.SourceColumns}, []any{job.AllContributions, []string{"name", "city"}, true})
}

func TestFlagsThatCannotWork(t *testing.T) {
	for flags, want := range map[string]string{
		"--top many":                                "--top takes a whole number or all",
		"--pair-duplicates":                         "needs --key",
		"--right-sum-duplicates v":                  "needs --key",
		"-k id --drop-zero --left-sum-duplicates v": "the right side has none",
		"--left-skip-footer -1":                     "cannot be negative",
		`--left-names a,,b`:                         `--left-names "a,,b": a name is empty`,
		`--show "a`:                                 "a quote is not closed",
		"--left-were x":                             "did you mean --left-where?",
	} {
		if _, err := jobOf("explain a b --sum v " + flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", flags, err, want)
		}
	}
}

func TestEvidenceHidesSparksSettings(t *testing.T) {
	const words = "tables a b --spark local --spark-conf k=secret --spark-conf=l=hidden"
	a := &app{args: strings.Fields(words)}
	same(t, strings.Join(a.commandLine(mustJob(t, words)), " "), "tieout tables a b --spark local --spark-conf k=*** --spark-conf=l=***")
}
