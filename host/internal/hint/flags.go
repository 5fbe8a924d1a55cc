package hint

import (
	"strings"

	"github.com/tieout/tieout/sdk"
)

// Flags words settings as a command line. It is here rather than in a front end because the JSON
// report's "option" is a flag however the run was set up.
func Flags(settings ...sdk.Setting) string {
	words := make([]string, len(settings))
	for i, s := range settings {
		words[i] = flag(s)
	}
	return strings.Join(words, " ")
}

func flag(s sdk.Setting) string {
	side := ""
	if s.Side != "" {
		side = s.Side + "-"
	}
	switch {
	case s.Option && side == "":
		return "--input-option " + shellWord(s.Name+"="+s.Value)
	case s.Option:
		return "--" + side + "option " + shellWord(s.Name+"="+s.Value)
	case s.Column != "":
		return "--rule " + shellWord(strings.TrimSuffix(s.Column+":"+side+s.Name+"="+s.Value, "="))
	case s.Value == "":
		return "--" + side + s.Name
	}
	return "--" + side + s.Name + " " + shellWord(s.Value)
}

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
