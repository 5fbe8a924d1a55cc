package summary

import (
	"errors"

	"github.com/tieout/tieout/host/internal/input/table"
)

// AdviseProfile is Advise for a profile's summary, which has other ways out than compare's flags.
func AdviseProfile(_ *table.Input, err error) string {
	if number := (*badNumber)(nil); errors.As(err, &number) {
		return "a summary reads plain numbers only; an [[explain]] also takes blanks, and the spellings that [rows] states"
	}
	return ""
}
