package cli

import (
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/tieout/tieout/host/internal/job"
)

// globalFlags belong to every command.
type globalFlags struct {
	Help     bool   `short:"h" help:"Show this help."`
	Version  bool   `short:"V" help:"Show the version."`
	LogLevel string `placeholder:"LEVEL" enum:"off,error,warn,info,debug,trace" default:"off" help:"Log to stderr: error, warn, info, debug or trace."`
}

// A commandLine is the arguments as one command's grammar reads them.
type commandLine struct {
	globalFlags
	command *command // nil if the arguments name none
	grammar grammar
	parser  *kong.Kong
	getopt
}

// parse finds the command and fills in its grammar. The command line is not nil even on an error.
func parse(args []string) (*commandLine, error) {
	line, err := findCommand(args)
	if err != nil {
		return line, err
	}
	optionsEnd := math.MaxInt
	if _, strict := os.LookupEnv("POSIXLY_CORRECT"); strict && line.command != nil {
		// Options end at the first operand. As in Fastmash, the word compare is one.
		if optionsEnd = 2; line.command.name == job.Compare {
			optionsEnd = 1
		}
	}
	if err := line.scan(optionsEnd); err != nil {
		return line, err
	}
	if line.answered {
		line.Help = line.options[len(line.options)-1] == "--help"
		line.Version = !line.Help
		return line, nil
	}
	line.endOptions()
	if _, err := line.parser.Parse(slices.Concat(line.options, []string{"--"}, line.operands[1:])); err != nil {
		return line, usageError{err}
	}
	return line, nil
}

// findCommand reads up to the command's word. Options may stand before it and only the command
// knows which of them take values, so each word that names a command is tried in turn.
func findCommand(args []string) (*commandLine, error) {
	all := commands()
	var failed *commandLine
	var failure error
	for _, arg := range args {
		at := slices.IndexFunc(all, func(c command) bool { return c.name == arg })
		if at < 0 {
			continue
		}
		line, err := begin(&all[at], args)
		if err == nil && (line.answered || len(line.operands) > 0 && line.operands[0] == arg) {
			return line, nil
		}
		if failure == nil {
			failed, failure = line, err
		}
	}
	if failure != nil {
		return failed, failure
	}
	return withoutCommand(all, args)
}

// withoutCommand answers --help and --version, and otherwise says what is missing.
func withoutCommand(all []command, args []string) (*commandLine, error) {
	line, err := begin(&all[0], args)
	line.command = nil
	switch {
	case err != nil || line.answered:
		return line, err
	case len(line.operands) == 0:
		return line, usagef("no command was given")
	}
	var names []string
	for _, c := range all {
		if !c.hidden {
			names = append(names, c.name)
		}
	}
	return line, usagef("unknown command %q%s", line.operands[0], didYouMean(line.operands[0], names))
}

// begin reads the arguments in one command's grammar, as far as the first operand.
func begin(c *command, args []string) (line *commandLine, err error) {
	line = &commandLine{command: c, grammar: c.grammar()}
	line.parser, err = kong.New(line.grammar,
		kong.Name("tieout "+c.name), kong.Embed(&line.globalFlags), kong.NoDefaultHelp(), kong.PostBuild(describeSideForms),
		kong.KindMapper(reflect.String, kong.MapperFunc(keepBytes)))
	if err != nil {
		return line, err
	}
	line.getopt = getopt{flags: line.parser.Model.Flags, abbreviated: c.abbreviated, rest: args}
	if o, ok := line.grammar.(observer); ok {
		line.observe = o.observe
	}
	return line, line.scan(1)
}

// keepBytes replaces kong's string mapper, which turns what is not UTF-8 into U+FFFD.
func keepBytes(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("text")
	target.SetString(token.String())
	return err
}
