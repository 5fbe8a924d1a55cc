package propose

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/host/internal/frontend/profile"
)

// A page is a profile being written. Users' text reaches it only through profile.Text and
// profile.Key, which leave nothing that could end a string or a comment.
type page struct {
	strings.Builder
	// off writes settings as comments, for the user to turn on.
	off bool
}

func (p *page) comment(format string, args ...any) {
	p.WriteString("# " + fmt.Sprintf(format, args...) + "\n")
}

func (p *page) line(format string, args ...any) {
	if p.off {
		p.WriteString("# ")
	}
	p.WriteString(fmt.Sprintf(format, args...) + "\n")
}

func (p *page) gap() { p.WriteByte('\n') }

// block starts a paragraph whose settings are on or off.
func (p *page) block(on bool) {
	p.off = !on
	p.gap()
}

func list(texts ...string) string {
	spelled := make([]string, len(texts))
	for i, text := range texts {
		spelled[i] = profile.Text(text)
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}

func namesOf(side int, pairs ...*pair) (names []string) {
	for _, p := range pairs {
		names = append(names, p.sides[side].name)
	}
	return names
}
