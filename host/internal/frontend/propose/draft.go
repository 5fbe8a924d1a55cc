package propose

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A draft is a profile being written. Users' text reaches its settings only through profile.Text and
// profile.Key, which leave nothing that could end a string.
type draft struct {
	strings.Builder
	// job decides which table a setting belongs to.
	job job.Job
	// off writes settings as comments, for the user to turn on.
	off bool
}

func newDraft(evidence string) *draft {
	d := &draft{}
	d.comment("Proposed by tieout init from %s.", evidence)
	d.comment("Review it, and run it with: tieout run FILE")
	d.line("version = %d", profile.Version)
	return d
}

func (d *draft) comment(format string, args ...any) {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf(format, args...))
	d.WriteString("# " + printable + "\n")
}

func (d *draft) line(format string, args ...any) {
	if d.off {
		d.WriteString("# ")
	}
	d.WriteString(fmt.Sprintf(format, args...) + "\n")
}

func (d *draft) gap() { d.WriteByte('\n') }

// block starts a paragraph whose settings are on or off.
func (d *draft) block(on bool) {
	d.off = !on
	d.gap()
}

// setting writes a key of the table that the draft is in.
func (d *draft) setting(s sdk.Setting) {
	line, _ := profile.Assignment(&d.job, s)
	d.line("%s", line)
}

// check writes one whose limit is 0.
func (d *draft) check(name, count string) {
	d.line("[[check]]")
	d.line("name = %s", profile.Text(name))
	d.line("count = %s", profile.Text(count))
	d.line("max = 0")
}

func namesOf(side int, pairs ...*pair) (names []string) {
	for _, p := range pairs {
		names = append(names, p.sides[side].name)
	}
	return names
}
