package cli

import "context"

// commands lists the commands in the order that help shows them.
func commands() []command {
	return []command{
		compareCommand(),
		diffCommand(),
		explainCommand(),
		matchCommand(),
		tablesCommand(),
		runCommand(),
		initCommand(),
		generateCommand(),
		pluginsCommand(),
		completionCommand(),
		completeCommand(),
		workerCommand(),
	}
}

// A command is one word of the command line, with a grammar of its own.
type command struct {
	name    string
	summary string // one line, without a full stop
	// usage has each form of the command line, less the leading "tieout NAME".
	usage []string
	// details, if set, returns paragraphs for help to print below the flags.
	details  func(*app) string
	examples []string // whole command lines
	// abbreviated lists the long flags that may be cut to a unique prefix. They are those of the
	// program that the command replaces, so a new flag never changes what an abbreviation means.
	abbreviated []string
	hidden      bool
	// grammar returns a pointer to an empty kong struct.
	grammar func() grammar
}

// A grammar is a command's flags and operands, which kong fills in before run is called.
// Strings keep their bytes. A slice flag splits at commas unless it is tagged sep:"none".
type grammar interface {
	// run returns errUntied for status 3, a usageError to have the usage shown, and an error
	// that wraps sdk.ErrRefused for status 77.
	run(context.Context, *app) error
}

// An observer is a grammar that also sees each flag as it is reached, even one that a later flag
// overrides.
type observer interface {
	observe(flag, value string) error
}
