package rowdiff

import (
	"context"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// tables returns the four result tables, with csv-stream-diff's names and columns.
func (s *findingSet) tables(counts sdk.Counts) []sdk.Table {
	layout := s.spec.Layout
	unless := func(omitted bool, names ...string) []string {
		if omitted {
			return nil
		}
		return names
	}
	differences := prefixed("show_", s.ShownNames())
	differenceRows := counts.DifferentCells
	if layout.RowPerKey {
		differences = append(append(differences, "difference_count", "differences_text"), unless(!layout.Normalized, "normalized_differences_text")...)
		differences, differenceRows = append(differences, "differences_json"), counts.DifferentRows
	} else {
		differences = append(differences, "left_column", "right_column", "left_value", "right_value")
		differences = append(differences, unless(!layout.Normalized, "normalized_left_value", "normalized_right_value")...)
	}
	differences = append(differences, unless(layout.OmitRows, "left_row_json", "right_row_json")...)
	return []sdk.Table{
		s.oneSidedTable(job.Left, counts.OnlyInLeft),
		s.oneSidedTable(job.Right, counts.OnlyInRight),
		s.keyedTable("differences", differenceRows, differences, Paired),
		s.keyedTable("duplicate_keys", counts.DuplicateKeysLeft+counts.DuplicateKeysRight,
			[]string{"side", "row_number", "row_json"}, DuplicateLeft, DuplicateRight),
	}
}

func prefixed(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}

func (s *findingSet) oneSidedTable(side int, rows int64) sdk.Table {
	name, kind := "only_in_"+sideNames[side], OnlyLeft+Kind(side)
	switch {
	case s.spec.Layout.SourceColumns:
		t := s.table(name, rows, append([]string{"row_number"}, namesOf(s.source[side])...), kind)
		t.Keys, t.Columns[0].Type = 1, sdk.Integer
		return t
	case s.spec.Layout.OmitRows:
		return s.keyedTable(name, rows, nil, kind)
	}
	return s.keyedTable(name, rows, []string{sideNames[side] + "_row_json"}, kind)
}

func (s *findingSet) keyedTable(name string, rows int64, afterKey []string, of ...Kind) sdk.Table {
	t := s.table(name, rows, append(prefixed("key_", s.KeyNames()), afterKey...), of...)
	for i, c := range t.Columns {
		if c.Name == "row_number" || c.Name == "difference_count" {
			t.Columns[i].Type = sdk.Integer
		}
	}
	t.Keys = s.keys
	return t
}

func (s *findingSet) table(name string, rows int64, names []string, of ...Kind) sdk.Table {
	t := sdk.Table{Name: name, Rows: rows, Columns: make([]sdk.Column, len(names))}
	for i, name := range names {
		t.Columns[i].Name = name
	}
	t.Open = func(context.Context) (sdk.Reader, error) { return s.newTableReader(names, of), nil }
	return t
}
