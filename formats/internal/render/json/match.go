package json

import (
	"encoding/json"

	"github.com/tieout/tieout/sdk"
)

type statement struct {
	Group      []string `json:"group,omitempty"`
	LeftTotal  string   `json:"left_total"`
	RightTotal string   `json:"right_total"`
	OpenLeft   string   `json:"open_left_amount"`
	OpenRight  string   `json:"open_right_amount"`
	Accepted   string   `json:"accepted_difference"`
}

func statementOf(s *sdk.Statement) statement {
	return statement{texts(s.Group), s.LeftTotal, s.RightTotal, s.OpenLeft, s.OpenRight, s.Accepted}
}

type balances struct {
	LeftOpening     string `json:"left_opening,omitempty"`
	RightOpening    string `json:"right_opening,omitempty"`
	LeftClosing     string `json:"left_closing"`
	RightClosing    string `json:"right_closing"`
	AcceptedEarlier string `json:"accepted_earlier"`
	Unexplained     string `json:"unexplained"`
}

type matchCounts struct {
	Matches        int64   `json:"matches"`
	MatchedLeft    int64   `json:"matched_left"`
	MatchedRight   int64   `json:"matched_right"`
	OpenLeft       int64   `json:"open_left"`
	OpenRight      int64   `json:"open_right"`
	CarriedLeft    int64   `json:"carried_left"`
	CarriedRight   int64   `json:"carried_right"`
	Suggestions    int64   `json:"suggestions"`
	AsOf           *string `json:"as_of"`
	OldestOpenDays int64   `json:"oldest_open_days"`
	Ages           []age   `json:"ages"`
	Passes         []pass  `json:"passes"`
}

type age struct {
	Days        string `json:"days"`
	LeftRows    int64  `json:"left_rows"`
	LeftAmount  string `json:"left_amount"`
	RightRows   int64  `json:"right_rows"`
	RightAmount string `json:"right_amount"`
}

type pass struct {
	Name      string `json:"name"`
	Matches   int64  `json:"matches"`
	LeftRows  int64  `json:"left_rows"`
	RightRows int64  `json:"right_rows"`
}

func matchOf(m *sdk.Match) object {
	members := object{statementOf(&m.Statement)}
	if b := m.Balances; b != nil {
		members = append(members, balances{b.LeftOpening, b.RightOpening, b.LeftClosing, b.RightClosing, b.AcceptedEarlier, b.Unexplained})
	}
	var ages []age
	for i, days := range []string{"0-30", "31-60", "61-90", "91+", "undated"} {
		left, right := m.Left.Ages[i], m.Right.Ages[i]
		ages = append(ages, age{days, left.Rows, left.Amount, right.Rows, right.Amount})
	}
	passes := converted(m.Passes, func(p sdk.Pass) pass { return pass{text(p.Name), p.Matches, p.LeftRows, p.RightRows} })
	members = append(members, matchCounts{
		m.Matches, m.Left.Matched, m.Right.Matched, m.Left.Open, m.Right.Open, m.Left.Carried, m.Right.Carried,
		m.SuggestionCount, orNull(m.AsOf), m.OldestOpenDays, ages, passes,
	})
	if len(m.By) > 0 {
		members = append(members, member{"by", texts(m.By)}, member{"groups", listOf(m.Groups, statementOf)})
	}
	if len(m.CarryForward) > 0 {
		members = append(members, member{"carry_forward", json.RawMessage(m.CarryForward)})
	}
	return members
}
