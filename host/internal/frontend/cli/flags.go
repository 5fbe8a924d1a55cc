package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tieout/tieout/host/internal/job"
)

// A flagGroup is a set of flags that several grammars embed.
type flagGroup interface {
	apply(*job.Job) error
}

// applyFlags fills a job from flag groups. The job's source locations must be set.
func applyFlags(j *job.Job, groups ...flagGroup) error {
	for _, group := range groups {
		if err := group.apply(j); err != nil {
			return usageError{err}
		}
	}
	return nil
}

// sided gives each flag of T a form for both sides and one for each.
type sided[T any] struct {
	Both  T            `embed:""`
	Sides sideForms[T] `embed:""`
}

type sideForms[T any] struct {
	Left  T `embed:"" prefix:"left-"`
	Right T `embed:"" prefix:"right-"`
}

func (s *sideForms[T]) each() [2]*T { return [2]*T{&s.Left, &s.Right} }

// describeSideForms keeps help from saying the same of a flag three times.
func describeSideForms(parser *kong.Kong) error {
	help := map[string]string{}
	for _, flag := range parser.Model.Flags {
		help[flag.Name] = flag.Help
		if side, common, _ := strings.Cut(flag.Name, "-"); (side == "left" || side == "right") && help[common] == flag.Help {
			flag.Help = fmt.Sprintf("As --%s, for the %s side.", common, side)
		}
	}
	return nil
}

// inputFlags say how each side is read and shaped.
type inputFlags struct {
	dialectFlags
	sourceFlags
	shapeFlags
}

func (f *inputFlags) apply(j *job.Job) error {
	return applyFlags(j, &f.dialectFlags, &f.sourceFlags, &f.shapeFlags)
}

// deliveryFlags say where a job's results go and what it may use on the way.
type deliveryFlags struct {
	NoProgress bool `group:"Outputs:" help:"Draw no progress bars on a terminal."`
	folderFlags
	outputFlags

	resourceFlags
	memoryFlags
}

func (f *deliveryFlags) apply(j *job.Job) error {
	return applyFlags(j, &f.folderFlags, &f.outputFlags, &f.resourceFlags, &f.memoryFlags)
}

// newJob starts a job on two sources, with a table on stdout as its report.
func newJob(command, left, right string) *job.Job {
	return &job.Job{
		Command: command,
		Sources: [2]job.Source{{Location: left}, {Location: right}},
		Outputs: []job.Output{{Format: "table"}},
	}
}
