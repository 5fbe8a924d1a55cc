package json

import "github.com/tieout/tieout/sdk"

type terms[T any] struct {
	Before     T `json:"before"`
	Added      T `json:"added"`
	Removed    T `json:"removed"`
	Changed    T `json:"changed"`
	Moved      T `json:"moved"`
	Duplicates T `json:"duplicates"`
	After      T `json:"after"`
}

func termsOf[T any](b *sdk.Bridge, of func(sdk.Term) T) terms[T] {
	return terms[T]{of(b.Before), of(b.Added), of(b.Removed), of(b.Changed), of(b.Moved), of(b.Duplicates), of(b.After)}
}

type bridge struct {
	Name   string   `json:"name,omitempty"`
	Column string   `json:"column"`
	By     []string `json:"by"`
	Group  []string `json:"group"`
	terms[string]
	Difference    string       `json:"difference"`
	Increases     string       `json:"increases"`
	Decreases     string       `json:"decreases"`
	Cancelled     string       `json:"cancelled"`
	Rows          terms[int64] `json:"rows"`
	Blanks        blanks       `json:"blanks"`
	Contributions int64        `json:"contributions"`
}

type blanks struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

type contribution struct {
	Key      []string          `json:"key"`
	Term     string            `json:"term"`
	Amount   string            `json:"amount"`
	Before   *string           `json:"before"`
	After    *string           `json:"after"`
	LeftRow  *int64            `json:"left_row"`
	RightRow *int64            `json:"right_row"`
	Show     map[string]string `json:"show,omitempty"`
}

func bridgeOf(b *sdk.Bridge) object {
	totals := bridge{
		text(b.Name), text(b.Column), texts(b.By), texts(b.Group), termsOf(b, func(t sdk.Term) string { return t.Amount }),
		b.Difference, b.Increases, b.Decreases, b.Cancelled, termsOf(b, func(t sdk.Term) int64 { return t.Rows }),
		blanks{b.BlankBefore, b.BlankAfter}, b.Contributions,
	}
	return object{totals, member{"top", listOf(b.Listed, func(c *sdk.Contribution) contribution {
		row := contribution{texts(c.Key), c.Term, c.Amount, orNull(c.Before), orNull(c.After), orNull(c.LeftRow), orNull(c.RightRow), nil}
		if len(c.Shown) > 0 {
			row.Show = map[string]string{}
		}
		for i, cell := range c.Shown {
			row.Show[text(b.Shown[i])] = text(cell)
		}
		return row
	})}}
}
