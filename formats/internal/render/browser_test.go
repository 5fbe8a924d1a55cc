package render

import (
	"context"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// probe uses the page as a reader would, and reports in an attribute.
const probe = `
/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)];
/** @type {() => number} */
const marked = () => all("mark").filter((mark) => mark.checkVisibility()).length;
const seen = { title: document.title, made: all("#made").length, marked: marked() };
seen.styled = getComputedStyle(all("td.was")[0]).backgroundColor !== "rgba(0, 0, 0, 0)";
seen.bars = all("svg rect").filter((bar) => bar.getBoundingClientRect().height > 0).length;
seen.overflow = document.documentElement.scrollWidth > innerWidth;
const input = all(".filter input")[0];
input.value = "ROW-1";
input.dispatchEvent(new Event("input"));
seen.filtered = marked();
const stranger = document.createElement("script");
stranger.textContent = "document.body.id = 'ran'";
document.body.append(stranger);
seen.strangerRan = document.body.id === "ran";
document.body.dataset.seen = JSON.stringify(seen);
`

func TestPageInBrowser(t *testing.T) {
	page := rendered(t, HTML, shape{awkward, 2, 12, 3, 1}.output())
	page = strings.Replace(page, "script-src ", "script-src '"+sourceHash(probe)+"' ", 1)
	page = strings.Replace(page, "</body>", "<script>"+probe+"</script></body>", 1)
	found := regexp.MustCompile(`data-seen="([^"]*)"`).FindStringSubmatch(browse(t, page))
	if found == nil {
		t.Fatal("the probe did not finish")
	}
	type observation struct {
		Title                         string
		Made, Marked, Filtered, Bars  int
		Styled, Overflow, StrangerRan bool
	}
	var got observation
	if err := json.Unmarshal([]byte(html.UnescapeString(found[1])), &got); err != nil {
		t.Fatal(err)
	}
	// Each row has two pairs of cells, and rows 1, 10 and 11 match. Three groups make four charts.
	want := observation{Title: escape(awkward, 500, false, isHidden) + ": 1 of 1 check failed", Marked: 12 * 4, Filtered: 3 * 4, Bars: 4 * 7, Styled: true}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// browse returns a page's DOM once its scripts have run.
func browse(t *testing.T, page string) string {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the HTML report is not tried in a browser")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"),
		"--window-size=1200,900", "--dump-dom", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, args...).Output()
	if err != nil {
		t.Fatal("chromium:", err)
	}
	return string(dom)
}
