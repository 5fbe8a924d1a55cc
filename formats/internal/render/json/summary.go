package json

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

type summaryRow struct {
	Group     []string        `json:"group"`
	Presence  string          `json:"presence"`
	Rank      *int64          `json:"rank"`
	RankState string          `json:"rank_state"`
	Results   []summaryResult `json:"results"`
}

type summaryResult struct {
	Result          string  `json:"result"`
	Before          *string `json:"before"`
	After           *string `json:"after"`
	Difference      *string `json:"difference"`
	DifferenceState string  `json:"difference_state"`
	Percentage      *string `json:"percentage"`
	PercentageState string  `json:"percentage_state"`
}

func summaryOf(s *sdk.Summary) object {
	labels := texts(s.Results)
	var digits []byte
	figure := func(x float80.Float, present bool) *string {
		if !present {
			return nil
		}
		digits = s.AppendNumber(digits[:0], x)
		return new(text(string(digits)))
	}
	rows := listOf(s.Groups, func(g *sdk.SummaryGroup) summaryRow {
		row := summaryRow{texts(g.Key), g.Presence, orNull(g.Rank), g.RankState, make([]summaryResult, len(labels))}
		for i, r := range g.Results {
			row.Results[i] = summaryResult{
				labels[i], figure(r.Before, g.Presence != "added"), figure(r.After, g.Presence != "removed"),
				figure(r.Difference, r.DifferenceState == "available"), r.DifferenceState,
				figure(r.Percentage, r.PercentageState == "available"), r.PercentageState,
			}
		}
		return row
	})
	return object{
		member{"name", text(s.Name)}, member{"differs", s.Differs}, member{"by", texts(s.By)}, member{"results", labels}, member{"rows", rows},
	}
}
