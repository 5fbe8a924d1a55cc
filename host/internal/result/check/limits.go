package check

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk/float80"
)

// A limit is one inclusive bound.
type limit struct {
	text           string
	floor, percent bool
	exact          *big.Rat
}

type limits []limit

func parseLimits(c job.Check) (parsed limits, err error) {
	for _, l := range []limit{
		{text: c.Absolute.Min, floor: true},
		{text: c.Absolute.Max},
		{text: c.Percent.Min, floor: true, percent: true},
		{text: c.Percent.Max, percent: true},
	} {
		if l.text == "" {
			continue
		}
		if _, err = float80.Parse([]byte(l.text)); err == nil { // which bounds the exponent
			l.exact, _ = new(big.Rat).SetString(l.text)
		}
		if l.exact == nil {
			return nil, fmt.Errorf("the limit %s is out of range", l.text)
		}
		parsed = append(parsed, l)
	}
	if parsed == nil {
		return nil, errors.New("it has no limit")
	}
	return parsed, nil
}

// admits takes the order of a value against the limit.
func (l limit) admits(order int) bool { return order == 0 || l.floor == (order > 0) }

func (l limit) String() string {
	text := "at most " + l.text
	if l.floor {
		text = "at least " + l.text
	}
	if l.percent {
		text += "%"
	}
	return text
}

func (ls limits) String() string {
	texts := make([]string, len(ls))
	for i, l := range ls {
		texts[i] = l.String()
	}
	return strings.Join(texts, " and ")
}

// hasPercent reports whether any limit is a percentage. Those come last.
func (ls limits) hasPercent() bool { return ls[len(ls)-1].percent }

// formatPercent rounds a percentage to two places, or to as many more as keep it on its own side
// of zero and of each limit.
func (ls limits) formatPercent(percent *big.Rat) string {
	const maxPlaces = 20
	size := new(big.Rat).Abs(percent)
	for places := 2; ; places++ {
		shown, _ := new(big.Rat).SetString(size.FloatString(places))
		faithful := shown.Sign() == size.Sign()
		for _, l := range ls {
			faithful = faithful && (!l.percent || shown.Cmp(l.exact) == size.Cmp(l.exact))
		}
		if faithful || places == maxPlaces {
			return trimZeros(percent.FloatString(places)) + "%"
		}
	}
}

func trimZeros(decimal string) string {
	if strings.Contains(decimal, ".") {
		decimal = strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
	}
	if decimal == "-0" {
		return "0"
	}
	return decimal
}
