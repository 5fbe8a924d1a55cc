package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("found no pages:", err)
	}
	return append(pages, root+"/README.md")
}

// A console block holds commands, each after "$ " and followed by its exact stdout. A line of
// three dots stands for any lines. The commands run from the repository's root.
func TestManualShowsRealOutput(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh")
	}
	blocks := regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	commands := regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?:[^$\n].*)?\n)*)`)
	ran := 0
	for _, page := range manualPages(t) {
		for _, block := range blocks.FindAllStringSubmatch(string(mustRead(t, page)), -1) {
			if rest := commands.ReplaceAllString(block[1], ""); rest != "" {
				t.Errorf("%s has a console block with text that follows no command:\n%s", page, rest)
			}
			for _, shown := range commands.FindAllStringSubmatch(block[1], -1) {
				ran++
				t.Run(filepath.Base(page), func(t *testing.T) { checkShown(t, shown[1], shown[2]) })
			}
		}
	}
	if ran == 0 {
		t.Error("the manual shows no command")
	}
}

func checkShown(t *testing.T, command, want string) {
	t.Parallel()
	var stderr strings.Builder
	shell := exec.Command("sh", "-c", command)
	shell.Dir, shell.Stderr, shell.Env = root, &stderr, append(os.Environ(), "LC_ALL=C")
	got, err := shell.Output()
	if status := shell.ProcessState.ExitCode(); status != 0 && status != 3 {
		t.Fatalf("$ %s\n%v\n%s", command, err, &stderr)
	}
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
	if !regexp.MustCompile(`\A` + pattern + `\z`).Match(got) {
		t.Errorf("$ %s\nprints\n%s\nbut the manual shows\n%s", command, got, want)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	links := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range manualPages(t) {
		for _, link := range links.FindAllStringSubmatch(code.ReplaceAllString(string(mustRead(t, page)), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is missing", page, link[1])
			} else if link[2] != "" && !hasHeading(string(mustRead(t, target)), link[2]) {
				t.Errorf("%s links to %s, which has no heading #%s", page, target, link[2])
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for line := range strings.Lines(page) {
		title := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
		if strings.HasPrefix(line, "#") && strings.ReplaceAll(title, " ", "-") == anchor {
			return true
		}
	}
	return false
}
