package render

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/formats/internal/render/html"
	"github.com/tieout/tieout/sdk"
)

// wideDiff has 3 key columns and 12 of long floats, 5 of which changed. It returns every cell too.
func wideDiff(rows int) (*sdk.Output, []string) {
	const columns, changed = 12, 5
	var all []string
	row := func(side string, i int) (key, cells []string) {
		key = []string{fmt.Sprintf("%s-ACCOUNT-%06d", side, i), fmt.Sprintf("3f2b8c1e-77aa-4d0e-9b1c-%012d", i), "2024-03-01T12:00:00Z"}
		for column := range columns {
			cells = append(cells, fmt.Sprintf("%d%03d.12345678901%02d", len(side), i, column))
		}
		return key, cells
	}
	d := &sdk.RowDiff{Key: []string{"account", "uuid", "booked_at"}, Counts: sdk.Counts{Matched: int64(rows), DifferentRows: int64(rows), OnlyInLeft: int64(rows)}}
	for column := range columns {
		name := fmt.Sprint("measure_", column)
		if d.Columns = append(d.Columns, sdk.ColumnDiff{Left: name, Right: name}); column < changed {
			d.Columns[column].Mismatches = int64(rows)
		}
	}
	var changes, lost []sdk.RowChange
	for i := range rows {
		key, left := row("LEFT", i)
		_, right := row("RIGHT", i)
		lostKey, cells := row("REMOVED", i)
		changes = append(changes, sdk.RowChange{Key: key, Left: left, Right: right, Mismatches: []int{0, 1, 2, 3, 4}, LeftRow: 2, RightRow: 2})
		lost = append(lost, sdk.RowChange{Key: lostKey, Left: cells, LeftRow: 2})
		for _, texts := range [][]string{key, left[:changed], right[:changed], lostKey, cells} {
			all = append(all, texts...)
		}
	}
	d.Changed = sequence(rows, func(i int) *sdk.RowChange { return &changes[i] })
	d.OnlyLeft = sequence(rows, func(i int) *sdk.RowChange { return &lost[i] })
	return &sdk.Output{Command: "diff", Rows: d, Evidence: &sdk.Evidence{Version: "1.2.3", Started: time.Unix(1700000000, 0).UTC()}}, all
}

func TestPrintedPagesHoldEveryColumn(t *testing.T) {
	out, cells := wideDiff(40)
	page, pdf := filepath.Join(t.TempDir(), "report.html"), filepath.Join(t.TempDir(), "report.pdf")
	// Chromium prints on Letter unless told otherwise, and A4 is narrower.
	onA4 := strings.Replace(rendered(t, html.Render, out), "<meta", "<style>@page { size: A4 }</style><meta", 1)
	if err := os.WriteFile(page, []byte(onA4), 0o600); err != nil {
		t.Fatal(err)
	}
	extract := program(t.Context(), t, "pdftotext", "-raw", pdf, "-")
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(page)}
	if log, err := chromium(t.Context(), t, "--no-pdf-header-footer", "--print-to-pdf="+pdf, address.String()).CombinedOutput(); err != nil {
		t.Fatalf("chromium: %v\n%s", err, log)
	}
	text, err := extract.Output()
	if err != nil {
		t.Fatal("pdftotext:", err)
	}
	for _, cell := range cells {
		if !strings.Contains(string(text), cell) {
			t.Fatalf("%s is cut off or broken in\n%s", cell, text)
		}
	}
	pages := strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")
	if len(pages) < 3 {
		t.Fatalf("%d pages do not show that headings repeat", len(pages))
	}
	for i, printed := range pages {
		want := []string{fmt.Sprintf("Page %d of %d", i+1, len(pages)), "tieout 1.2.3, 2023-11-14 22:13:20 UTC"}
		if strings.Contains(printed, "-ACCOUNT-") {
			want = append(want, "booked_at")
		}
		for _, fact := range want {
			if !strings.Contains(printed, fact) {
				t.Errorf("page %d lacks %q:\n%s", i+1, fact, printed)
			}
		}
	}
}
