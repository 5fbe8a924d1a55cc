package datetime

import (
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/value/text"
)

var commonNames = [...]string{
	"YYYY-MM-DD", "DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "YYYY/MM/DD", "YYYYMMDD",
	"DD/MM/YY", "MM/DD/YY", "DD.MM.YY", "DD-MMM-YYYY", "DD-MMM-YY", "DD MMM YYYY", "MMM DD, YYYY", "MMM DD YYYY", Serial,
}

// NumCommon is the number of common layouts, and CommonCompact the place of YYYYMMDD among them.
const NumCommon, CommonCompact = len(commonNames), 7

// Common returns the layouts to try on a cell, likeliest first: ISO 8601 is first, and Serial last.
var Common = sync.OnceValue(func() *[NumCommon]Layout {
	var layouts [NumCommon]Layout
	for i, name := range commonNames {
		layouts[i], _ = Compile(name)
	}
	return &layouts
})

// Fitting returns the names of the common layouts that read every cell that is not null. It is ISO
// alone if that will do. Serial numbers are no evidence of dates by themselves.
func Fitting(cells []string) []string {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return text.IsNull(text.Trim([]byte(cell))) })
	if len(cells) == 0 {
		return nil
	}
	var names []string
	for i, l := range Common()[:NumCommon-1] {
		if slices.ContainsFunc(cells, func(cell string) bool {
			_, ok := l.Read(text.Trim([]byte(cell)))
			return !ok
		}) {
			continue
		}
		if i == 0 {
			return []string{ISO}
		}
		names = append(names, l.name)
	}
	return names
}

// MayFit cheaply rules out most cells that no common layout reads, and serial numbers.
func MayFit(cell []byte) bool {
	const shortest, longest = len("1:00"), 64
	if len(cell) < shortest || len(cell) > longest {
		return false
	}
	switch lead := text.CountDigits(cell[:min(len(cell), 9)]); lead {
	case len(cell):
		return lead == 8 && hasCentury(cell)
	case 0:
		r := reader{rest: cell}
		return len(cell) >= len("May 1 2024") && text.IsLetter(cell[2]) && r.name(month, monthNames[:])
	case 1, 2, 4:
		mark := cell[lead]
		if mark == '.' { // as opposed to a decimal point
			next := lead + 1 + text.CountDigits(cell[lead+1:])
			return next < len(cell) && cell[next] == '.'
		}
		return mark == '-' || mark == '/' || mark == ' ' || mark == ':'
	case 8:
		return hasCentury(cell)
	}
	return false
}

func hasCentury(cell []byte) bool { return string(cell[:2]) == "19" || string(cell[:2]) == "20" }
