package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// openItems returns the open rows behind one of a match's counts: the oldest, or else the largest.
func openItems(ctx context.Context, name string, m *sdk.Match) ([]sdk.Offender, int64, error) {
	var found worst
	byAge := name == "oldest_open_days"
	for i, side := range []*sdk.MatchSide{&m.Left, &m.Right} {
		sideName := [...]string{"left", "right"}[i]
		if !byAge && !strings.HasPrefix(name, "open_"+sideName) {
			continue
		}
		for item, err := range side.OpenItems {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, 0, err
			}
			gravity, _ := float80.Parse([]byte(item.Amount)) // a blank is the least
			if byAge {
				gravity = float80.FromInt64(item.AgeDays)
			}
			found.add(gravity.Abs(), func() sdk.Offender {
				detail := fmt.Sprintf("%s row %d: %s, %d days old", sideName, item.Row, cmp.Or(item.Amount, "no amount"), item.AgeDays)
				return sdk.Offender{Key: []string{strings.Clone(item.ID)}, Detail: detail}
			})
		}
	}
	return found.offenders, found.count, nil
}
