package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// overview is the help for tieout as a whole.
func (a *app) overview() string {
	var examples []string
	for _, c := range commands() {
		if !c.hidden && len(c.examples) > 0 {
			examples = append(examples, c.examples[0])
		}
	}
	return paragraphs(
		"tieout says whether two datasets agree and, if they do not, why.",
		commandList(),
		operationList(a),
		indented("Examples:", examples),
		"Exit status: 0 done, 1 error, 3 did not tie out (where asked for), 77 refused.",
		`Run "tieout COMMAND --help" for a command's flags, or "tieout --version".`)
}

func commandList() string {
	var lines []string
	for _, c := range commands() {
		if !c.hidden {
			lines = append(lines, fmt.Sprintf("%-10s  %s", c.name, c.summary))
		}
	}
	return "Usage: tieout COMMAND [flags] ...\n\n" + indented("Commands:", lines)
}

func operationList(a *app) string {
	const width = 76
	var lines []string
	for _, op := range a.registry.Operations() {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(op.Name) < width {
			lines[last] += " " + op.Name
		} else {
			lines = append(lines, op.Name)
		}
	}
	return indented("Operations of compare:", lines)
}

// briefHelp follows a usage error. The command is nil if there was none.
func briefHelp(c *command) string {
	if c == nil {
		return paragraphs(commandList(), `Run "tieout --help" for more.`)
	}
	return paragraphs(c.synopsis(), indented("Examples:", c.examples), fmt.Sprintf(`Run "tieout %s --help" for more.`, c.name))
}

func (a *app) writeHelp(line *commandLine) error {
	c := line.command
	var flags strings.Builder
	line.parser.Stdout = &flags
	traced, err := kong.Trace(line.parser, nil)
	if err != nil {
		return err
	}
	layout := kong.HelpOptions{NoAppSummary: true, Compact: true, ValueFormatter: kong.DefaultHelpValueFormatter}
	if err := kong.DefaultHelpPrinter(layout, traced); err != nil {
		return err
	}
	details := ""
	if c.details != nil {
		details = c.details(a)
	}
	_, err = a.stdout.WriteString(paragraphs(c.synopsis(), c.summary+".", flags.String(), details, indented("Examples:", c.examples)))
	return err
}

func (c *command) synopsis() string {
	start := "tieout " + c.name + " "
	return "Usage: " + start + strings.Join(c.usage, "\n       "+start)
}

// indented puts lines under a title. Without lines it is empty.
func indented(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return title + "\n  " + strings.Join(lines, "\n  ")
}

// paragraphs joins the texts that are not empty with blank lines.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.Trim(text, "\n"); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n") + "\n"
}
