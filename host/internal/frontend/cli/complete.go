package cli

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tieout/tieout/host/internal/job"
)

func completeCommand() command {
	return command{
		name:    "complete",
		summary: "List what the last word of a command line could become, for a shell",
		usage:   []string{"-- WORDS"},
		hidden:  true,
		grammar: func() grammar { return &completeGrammar{} },
	}
}

type completeGrammar struct {
	Words []string `arg:"" sep:"none" help:"The words after tieout, up to the cursor."`
}

type candidate struct{ word, help string }

func (g *completeGrammar) run(ctx context.Context, a *app) error {
	// bash makes the = of --flag=value a word of its own.
	if last := &g.Words[len(g.Words)-1]; *last == "=" {
		*last = ""
	}
	words := slices.DeleteFunc(g.Words, func(word string) bool { return word == "=" })
	before, typed, lead := words[:len(words)-1], words[len(words)-1], ""
	if flag, value, attached := strings.Cut(typed, "="); attached && strings.HasPrefix(flag, "--") {
		before, typed, lead = append(before, flag), value, flag+"="
	}
	var lines strings.Builder
	for _, c := range a.candidates(ctx, before, strings.HasPrefix(typed, "-")) {
		if strings.HasPrefix(c.word, typed) {
			lines.WriteString(escapeControls(lead+c.word) + "\t" + escapeControls(c.help) + "\n")
		}
	}
	_, err := a.stdout.WriteString(lines.String())
	return err
}

// candidates lists what may follow some words. There are none where a file is the best guess.
func (a *app) candidates(ctx context.Context, before []string, wantFlag bool) (found []candidate) {
	line, _ := findCommand(before) // half a command line is expected to be wrong
	_ = line.scan(math.MaxInt)
	if flag := line.awaiting(before); flag != nil {
		return a.flagValues(ctx, flag)
	}
	switch operand := len(line.operands) - 1; {
	case wantFlag:
		for _, flag := range line.flags {
			if !flag.Hidden {
				found = append(found, candidate{"--" + flag.Name, flag.Help})
			}
		}
	case line.command == nil:
		for _, c := range commands() {
			if !c.hidden {
				found = append(found, candidate{c.name, c.summary})
			}
		}
	case line.command.name == job.Compare && operand >= 2:
		for _, op := range a.registry.Operations() {
			found = append(found, candidate{op.Name, op.Help})
		}
	case operand == 0 && len(line.parser.Model.Positional) > 0:
		return enumValues(line.parser.Model.Positional[0])
	}
	return found
}

// awaiting returns the flag, if any, that ends the words and has yet to get its value.
func (g *getopt) awaiting(words []string) *kong.Flag {
	for _, flag := range g.flags {
		spellings := []string{"--" + flag.Name, "-" + string(flag.Short)}
		if len(words) > 0 && takesValue(flag) && slices.Contains(spellings, words[len(words)-1]) {
			return flag
		}
	}
	return nil
}

func (a *app) flagValues(ctx context.Context, flag *kong.Flag) (found []candidate) {
	if flag.Name != "sink" && !strings.HasSuffix(flag.Name, "-format") {
		return enumValues(flag.Value)
	}
	for _, entry := range a.registry.List(ctx) {
		p := listPlugin(entry)
		items := p.Formats
		switch flag.Name {
		case "sink":
			items = p.Sinks
		case "output-format":
			items = p.OutputFormats
		}
		for _, item := range items {
			found = append(found, candidate{item.Name, item.Help})
		}
	}
	return found
}

func enumValues(value *kong.Value) (found []candidate) {
	for _, word := range value.EnumSlice() {
		if word != "" {
			found = append(found, candidate{word: word})
		}
	}
	return found
}
