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
		return "--input-option " + ShellWord(s.Name+"="+s.Value)
	case s.Option:
		return "--" + side + "option " + ShellWord(s.Name+"="+s.Value)
	case s.Column != "":
		return "--rule " + ShellWord(strings.TrimSuffix(s.Column+":"+side+s.Name+"="+s.Value, "="))
	case s.Value == "":
		return "--" + side + s.Name
	}
	return "--" + side + s.Name + " " + ShellWord(s.Value)
}

// ShellWord quotes a word for a POSIX shell, if it needs that.
func ShellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	if !strings.ContainsAny(word, "\"\\$`!") {
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
