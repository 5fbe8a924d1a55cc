package match

import (
	"iter"
	"strconv"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/sdk"
)

// records yields a sealed sorter's records, and then any error.
func records(sorter *spill.Sorter) iter.Seq2[spill.Record, error] {
	return func(yield func(spill.Record, error) bool) {
		var merger spill.Merger
		more := true
		for merger.Start(sorter, 0); more && merger.Next(); {
			more = yield(merger.Record, nil)
		}
		if err := merger.Close(); err != nil && more {
			yield(spill.Record{}, err)
		}
	}
}

// decoded yields what each of a sorter's records stands for.
func decoded[T any](sorter *spill.Sorter, decode func(stored []byte) T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for r, err := range records(sorter) {
			if err != nil {
				yield(nil, err)
			} else if !yield(new(decode(r.Data)), nil) {
				return
			}
		}
	}
}

func isoDate(day int32) string { return string(datetime.FromDays(int64(day)).Append(nil)) }

func (e *Engine) itemOf(l *line, group []string) sdk.Item {
	it := sdk.Item{
		ID: l.item.String(), Source: e.prior.Sources[l.source], Row: int64(l.number), Group: group,
		Amount: string(l.amount), Reference: string(l.reference), Text: string(l.text), Reason: l.reason.String(),
	}
	if l.day != pass.NoDay {
		it.Date, it.AgeDays = isoDate(l.day), int64(e.tally.LatestDay-l.day)
	}
	return it
}

func (e *Engine) openItems(side int) iter.Seq2[*sdk.Item, error] {
	return decoded(e.results[openSorter+side], func(stored []byte) sdk.Item {
		var l line
		key, _ := pack.Cut(l.cut(stored))
		return e.itemOf(&l, fieldsOf(key))
	})
}

func (e *Engine) groupStatements() iter.Seq2[*sdk.Statement, error] {
	return decoded(e.results[statementsSorter], func(stored []byte) sdk.Statement {
		key, s := loadStatement(stored)
		return s.public(fieldsOf(key))
	})
}

func (e *Engine) suggestions(yield func(*sdk.Suggestion, error) bool) {
	var s *sdk.Suggestion
	label := 0
	for r, err := range records(e.results[suggestionsSorter]) {
		if err != nil {
			yield(nil, err)
			return
		}
		var h heading
		var l line
		lines := h.cut(r.Data)
		if startsSet(r) {
			if s != nil && !yield(s, nil) {
				return
			}
			label++
			s = &sdk.Suggestion{Label: strconv.Itoa(label), Reason: pass.Reason(h.kind).String(), Difference: string(h.difference)}
		}
		for group := fieldsOf(h.group); len(lines) > 0; {
			if lines = l.cut(lines); l.item.side() == job.Left {
				s.Left = append(s.Left, e.itemOf(&l, group))
			} else {
				s.Right = append(s.Right, e.itemOf(&l, group))
			}
		}
	}
	if s != nil {
		yield(s, nil)
	}
}
