package rule

import (
	"testing"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
)

func TestAmount(t *testing.T) {
	r := mustCompile(t, "--left-thousands . --left-accounting --null-text ?")
	for _, c := range []struct {
		side       int
		cell, want string
	}{
		{job.Left, " 1.234,50 € ", "1234.50€"}, {job.Right, " n/a", "blank"}, {job.Right, "", "blank"}, {job.Right, "?", "blank"},
		{job.Right, "tbd", `"tbd" is not a number`},
		{job.Right, "1,5", `"1,5" is not a number; --right-decimal-comma reads it as 1.5`},
		{job.Right, "1,234", `"1,234" is not a number; --right-thousands , reads it as 1234; --right-decimal-comma reads it as 1.234`},
		{job.Right, "($5.00)", `"($5.00)" is not a number; --right-accounting reads it as -5.00`},
		{job.Right, `\N`, `"\\N" is not a number; --null-text '\N' reads it as empty`},
		{job.Right, "'5", `"'5" is not a number; --unguard reads it as "5"`},
	} {
		amount, err := r.Side(c.side).Amount([]byte(c.cell))
		got := amount.Value.String() + amount.Currency.String()
		if amount.Blank {
			got = "blank"
		} else if err != nil {
			got = hint.Describe(err).In(hint.Flags)
		}
		if got != c.want {
			t.Errorf("Amount(%q) gives %s, want %s", c.cell, got, c.want)
		}
	}
}

func TestTime(t *testing.T) {
	left := mustCompile(t, "--left-time-zone America/New_York").Side(job.Left)
	for cell, want := range map[string]string{
		" 2024-03-31 23:30 ": "2024-04-01 03:30:00+00",
		"2024-03-31":         "2024-03-31",
		"2024-03-10 02:30":   `"2024-03-10 02:30" is a time that the clocks skipped in America/New_York`,
		"13/03/2024":         `"13/03/2024" is not a date; --left-date-layout DD/MM/YYYY reads it as 2024-03-13`,
		"45352":              `"45352" is not a date; --left-date-layout serial reads it as 2024-03-01`,
		"soon":               `"soon" is not a date; state how dates are written, as in --left-date-layout DD/MM/YYYY`,
	} {
		at, err := left.Time([]byte(cell))
		got := string(at.Append(nil))
		if err != nil {
			got = hint.Describe(err).In(hint.Flags)
		}
		if got != want {
			t.Errorf("Time(%q) gives %s, want %s", cell, got, want)
		}
	}
	if days, blank, err := left.Day([]byte("1970-01-02T23:30-05:00")); days != 1 || blank || err != nil {
		t.Errorf("the day as written is %d, %v, %v", days, blank, err)
	}
}
