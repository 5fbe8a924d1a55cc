package render

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/formats/internal/render/html"
	"github.com/tieout/tieout/sdk"
)

const phoneWidth = 390

// seen is what testdata/probe.html reports.
type seen struct {
	Error    string
	Layouts  map[string]layout
	Searches []struct {
		Keys []string
		Says string
	}
}

type layout struct {
	Styled, Injected, Overflows                bool
	SmallestType, ShortestLine, NarrowestChart float64
	BrokenKeys, Scrolling, Unmarked            int
}

type search struct {
	Query string `json:"query"`
	Exact bool   `json:"exact"`
	keys  []string
	says  string
}

// changedRows is a diff in which row-i of branch "north i" changed. One key is too long to show.
func changedRows(rows int) *sdk.Output {
	return &sdk.Output{
		Command: "diff", Files: []sdk.ResultFile{{Name: "differences", Path: "out/differences.csv"}},
		Rows: &sdk.RowDiff{
			Key: []string{"id", "branch"}, Columns: []sdk.ColumnDiff{{Left: "v", Right: "v", Mismatches: int64(rows)}},
			Counts: sdk.Counts{Matched: int64(rows), DifferentRows: int64(rows)},
			Changed: sequence(rows, func(i int) *sdk.RowChange {
				key := []string{fmt.Sprint("row-", i), fmt.Sprint("north ", i)}
				if i == 3 {
					key[1] = strings.Repeat("long\u00a0", 40) + "ending"
				}
				return &sdk.RowChange{Key: key, Left: []string{"a"}, Right: []string{"b"}, Mismatches: []int{0}, LeftRow: 777, RightRow: 777}
			}),
		},
	}
}

func TestPageInBrowsers(t *testing.T) {
	outputs := shape{awkward, 2, 3, 3, 1}.outputs()
	outputs["japanese"] = shape{strings.Repeat("東京都千代田区の請求書", 4), 60, 2, 2, 1}.profile()
	searches := []search{
		{"ROW-12", true, []string{"row-12"}, "1 of"},
		{"row-12, north 12", true, []string{"row-12"}, "1 of"},
		{"row-12,north 13", true, nil, "0 of"},
		{"row-2345", false, []string{"row-2345"}, "1 of"},
		{"long ending", false, []string{"row-3"}, "1 of"},
		{"777", true, nil, "0 of"},
		{"row-99999", false, nil, "of 100,000 rows. All are in out/differences.csv."},
	}
	plan := map[string]any{"pages": slices.Sorted(maps.Keys(outputs)), "widths": []int{1200, phoneWidth}, "searches": searches}
	pages := map[string]string{"filter": rendered(t, html.Render, changedRows(100_000))}
	for name, out := range outputs {
		pages[name] = rendered(t, html.Render, out)
	}
	for name, browser := range map[string]func(context.Context, *testing.T, ...string) *exec.Cmd{"chromium": chromium, "firefox": firefox} {
		t.Run(name, func(t *testing.T) {
			got := probe(t, browser, plan, pages)
			if got.Error != "" || len(got.Layouts) != 2*len(outputs) {
				t.Fatalf("the probe saw %d pages: %s", len(got.Layouts), got.Error)
			}
			for page, l := range got.Layouts {
				readable := l.SmallestType >= 11 && l.ShortestLine >= 8 && l.NarrowestChart >= 80 && l.BrokenKeys == 0
				scrolls := l.Unmarked == 0 && (l.Scrolling > 0 || !strings.HasSuffix(page, fmt.Sprint(phoneWidth)))
				if !l.Styled || l.Injected || l.Overflows || !readable || !scrolls {
					t.Errorf("%s: %+v", page, l)
				}
			}
			for i, want := range searches {
				if found := got.Searches[i]; !slices.Equal(found.Keys, want.keys) || !strings.Contains(found.Says, want.says) {
					t.Errorf("want %+v, got %+v", want, found)
				}
			}
		})
	}
}

// probe serves the pages on the loopback address, and returns what a browser made of them.
func probe(t *testing.T, browser func(context.Context, *testing.T, ...string) *exec.Cmd, plan any, pages map[string]string) (got seen) {
	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	posted := make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("/plan", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(plan) })
	routes.HandleFunc("/report/{name}", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, pages[r.PathValue("name")]) })
	routes.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- body
		finish()
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	log, err := browser(ctx, t, server.URL+"/probe.html").CombinedOutput()
	select {
	case body := <-posted:
		if err := json.Unmarshal(body, &got); err != nil {
			t.Fatal(err)
		}
	default:
		t.Fatalf("the probe did not finish: %v\n%s", err, log)
	}
	return got
}
