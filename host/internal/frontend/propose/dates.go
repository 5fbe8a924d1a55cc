package propose

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/sdk"
)

// dates describes a pair of columns that hold nothing else.
type dates struct {
	layouts [2]string
	forms   [2][]string // each cell in ISO form
	// ambiguous says that other layouts would make as many values agree.
	ambiguous bool
}

// datesOf picks the layouts under which the sides share the most values. It returns nil where
// comparing the text will do.
func datesOf(p *pair) *dates {
	var fitting [2][]string
	for side, c := range p.sides {
		if fitting[side] = datetime.Fitting(c.cells); len(fitting[side]) == 0 {
			return nil
		}
	}
	if first := fitting[job.Left][0]; slices.Equal(fitting[job.Left], fitting[job.Right]) {
		// Bare digits that both sides write alike may as well be a code.
		if len(fitting[job.Left]) > 1 || first == datetime.ISO || first == datetime.Common()[datetime.CommonCompact].Name() {
			return nil
		}
	}
	var best *dates
	most := -1
	for _, left := range fitting[job.Left] {
		leftForms := isoForms(p.sides[job.Left].cells, left)
		for _, right := range fitting[job.Right] {
			d := &dates{layouts: [2]string{left, right}, forms: [2][]string{leftForms, isoForms(p.sides[job.Right].cells, right)}}
			if shared := sharedValues(d.forms); shared > most {
				best, most = d, shared
			} else if shared == most && !slices.EqualFunc(d.forms[:], best.forms[:], slices.Equal) {
				best.ambiguous = true
			}
		}
	}
	return best
}

func isoForms(cells []string, name string) []string {
	layout, _ := datetime.Compile(name) // Fitting gave the name
	forms := slices.Clone(cells)
	for i, cell := range cells {
		if t, ok := layout.Read([]byte(strings.TrimSpace(cell))); ok {
			forms[i] = t.String()
		}
	}
	return forms
}

func sharedValues(sides [2][]string) (shared int) {
	right := distinct(sides[job.Right])
	for value := range distinct(sides[job.Left]) {
		if right[value] {
			shared++
		}
	}
	return shared
}

func (d *dates) settings() []sdk.Setting {
	return bySide(d.layouts, func(layout, side string) []sdk.Setting {
		if layout == datetime.ISO {
			return nil
		}
		return []sdk.Setting{{Name: "date-layout", Value: layout, Side: side}}
	})
}

// bySide returns the settings for both sides at once if they are alike, and else for each.
func bySide[T comparable](sides [2]T, settings func(T, string) []sdk.Setting) []sdk.Setting {
	if sides[job.Left] == sides[job.Right] {
		return settings(sides[job.Left], "")
	}
	return append(settings(sides[job.Left], "left"), settings(sides[job.Right], "right")...)
}
