package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// A getopt reads arguments as GNU getopt_long does, and respells them in the one form that kong
// always takes: --name=value.
type getopt struct {
	flags       []*kong.Flag
	abbreviated []string
	observe     func(flag, value string) error // may be nil

	rest              []string
	options, operands []string
	// answered is set by --help or --version, after which nothing is read.
	answered bool
}

// scan reads on until it has the given number of operands, or the options end.
func (g *getopt) scan(operands int) error {
	for len(g.rest) > 0 && len(g.operands) < operands && !g.answered {
		var err error
		switch arg := g.next(); {
		case arg == "--":
			g.endOptions()
		case strings.HasPrefix(arg, "--"):
			err = g.long(arg[2:])
		case strings.HasPrefix(arg, "-") && arg != "-":
			err = g.cluster(arg[1:])
		default:
			g.operands = append(g.operands, arg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *getopt) next() string {
	arg := g.rest[0]
	g.rest = g.rest[1:]
	return arg
}

func (g *getopt) endOptions() {
	g.operands, g.rest = append(g.operands, g.rest...), nil
}

func (g *getopt) long(arg string) error {
	name, value, attached := strings.Cut(arg, "=")
	flag, err := g.lookup(name)
	if err != nil {
		return err
	}
	if attached && !takesValue(flag) {
		return usagef("option --%s takes no value", flag.Name)
	}
	return g.take(flag, value, attached)
}

func (g *getopt) lookup(name string) (*kong.Flag, error) {
	var found *kong.Flag
	var all, candidates []string
	for _, flag := range g.flags {
		if flag.Name == name || slices.Contains(flag.Aliases, name) {
			return flag, nil
		}
		if strings.HasPrefix(flag.Name, name) && slices.Contains(g.abbreviated, flag.Name) {
			found, candidates = flag, append(candidates, "--"+flag.Name)
		}
		if !flag.Hidden {
			all = append(all, "--"+flag.Name)
		}
	}
	switch len(candidates) {
	case 0:
		return nil, usagef("unknown option --%s%s", name, didYouMean("--"+name, all))
	case 1:
		return found, nil
	}
	return nil, usagef("option --%s is ambiguous: it could be %s", name, strings.Join(candidates, " or "))
}

func (g *getopt) cluster(letters string) error {
	for i := 0; i < len(letters) && !g.answered; i++ {
		at := slices.IndexFunc(g.flags, func(flag *kong.Flag) bool { return flag.Short == rune(letters[i]) })
		if at < 0 {
			return usagef("unknown option -%s", letters[i:i+1])
		}
		if takesValue(g.flags[at]) {
			return g.take(g.flags[at], letters[i+1:], i+1 < len(letters))
		}
		if err := g.take(g.flags[at], "", false); err != nil {
			return err
		}
	}
	return nil
}

func (g *getopt) take(flag *kong.Flag, value string, attached bool) error {
	option := "--" + flag.Name
	if takesValue(flag) {
		if !attached {
			if len(g.rest) == 0 {
				return usagef("option --%s needs a value", flag.Name)
			}
			value = g.next()
		}
		option += "=" + value
	}
	g.options = append(g.options, option)
	g.answered = flag.Name == "help" || flag.Name == "version"
	if g.observe != nil {
		if err := g.observe(flag.Name, value); err != nil {
			return usagef("--%s: %w", flag.Name, err)
		}
	}
	return nil
}

func takesValue(flag *kong.Flag) bool { return !flag.IsBool() && !flag.IsCounter() }
