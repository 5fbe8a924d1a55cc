// Package match reconciles two tables that share no key. It pairs rows only where one reading
// fits, and accounts exactly for what is left.
package match

import (
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A Result is a finished match. Its sequences and tables last as long as the run's spill space.
type Result struct {
	Match *sdk.Match
	// Tables are matches, open_left, open_right and suggestions.
	Tables   []sdk.Table
	Warnings []hint.Message
	// OpenMagnitude sums the magnitudes of each side's open amounts, so that they cannot cancel.
	OpenMagnitude [2]decimal.Decimal
	// Unexplained is signed, and 0 unless Match.Balances is set.
	Unexplained decimal.Decimal
}
