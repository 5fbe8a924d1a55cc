package check

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// evidence is the rows behind a count.
type evidence struct {
	rows  iter.Seq2[*sdk.RowChange, error]
	total int64
	// counted picks the rows that the count covers; nil means all.
	counted func(*sdk.RowChange) bool
	// gravity is nil if all offend alike, and the first will do.
	gravity func(*sdk.RowChange) float80.Float
	detail  func(*sdk.RowChange) string
}

func evidenceFor(count string, diff *sdk.RowDiff) evidence {
	onLeft := func(row *sdk.RowChange) bool { return row.LeftRow > 0 }
	onRight := func(row *sdk.RowChange) bool { return row.RightRow > 0 }
	switch count {
	case "only_in_left":
		return evidence{rows: diff.OnlyLeft, total: diff.Counts.OnlyInLeft, detail: position}
	case "only_in_right":
		return evidence{rows: diff.OnlyRight, total: diff.Counts.OnlyInRight, detail: position}
	case "duplicate_keys_left":
		return evidence{rows: diff.Duplicates, total: diff.Counts.DuplicateKeysLeft, counted: onLeft, detail: position}
	case "duplicate_keys_right":
		return evidence{rows: diff.Duplicates, total: diff.Counts.DuplicateKeysRight, counted: onRight, detail: position}
	case "different_rows", "different_cells":
		return changedRows(diff)
	}
	return evidence{}
}

func position(row *sdk.RowChange) string {
	if row.LeftRow > 0 {
		return fmt.Sprintf("left row %d", row.LeftRow)
	}
	return fmt.Sprintf("right row %d", row.RightRow)
}

// changedRows are graver the more of their cells differ.
func changedRows(diff *sdk.RowDiff) evidence {
	const maxCells = 3
	return evidence{
		rows: diff.Changed, total: diff.Counts.DifferentRows,
		gravity: func(row *sdk.RowChange) float80.Float { return float80.FromInt64(int64(len(row.Mismatches))) },
		detail: func(row *sdk.RowChange) string {
			var cells []string
			for i, column := range row.Mismatches {
				if i == maxCells {
					cells = append(cells, fmt.Sprintf("%d more", len(row.Mismatches)-i))
					break
				}
				cells = append(cells, diff.Columns[column].Left+": "+cellChange(row, column))
			}
			return strings.Join(cells, "; ")
		},
	}
}

// mismatchesOf one column are graver the further apart their numbers are. Text comes last.
func mismatchesOf(column int, diff *sdk.RowDiff) evidence {
	return evidence{
		rows: diff.Changed, total: diff.Columns[column].Mismatches,
		counted: func(row *sdk.RowChange) bool { return slices.Contains(row.Mismatches, column) },
		gravity: func(row *sdk.RowChange) float80.Float {
			left, leftErr := float80.Parse([]byte(row.Left[column]))
			right, rightErr := float80.Parse([]byte(row.Right[column]))
			if gap := right.Sub(left).Abs(); leftErr == nil && rightErr == nil && !gap.IsNaN() {
				return gap
			}
			return float80.Float{}
		},
		detail: func(row *sdk.RowChange) string { return cellChange(row, column) },
	}
}

func cellChange(row *sdk.RowChange, column int) string {
	return brief(row.Left[column]) + " -> " + brief(row.Right[column])
}

func brief(cell string) string {
	const maxBytes = 80
	switch {
	case len(cell) > maxBytes:
		return strings.ToValidUTF8(cell[:maxBytes], "") + "..."
	case cell == "" || cell != strings.TrimSpace(cell):
		return `"` + cell + `"`
	}
	return cell
}

func (e evidence) offenders(ctx context.Context) ([]sdk.Offender, int64, error) {
	if e.rows == nil {
		return nil, 0, nil
	}
	var found worst
	for row, err := range e.rows {
		if err != nil {
			return nil, 0, err
		}
		if e.counted != nil && !e.counted(row) {
			continue
		}
		var gravity float80.Float
		if e.gravity != nil {
			gravity = e.gravity(row)
		} else if found.count == maxOffenders {
			break
		}
		found.add(gravity, func() sdk.Offender {
			offender := sdk.Offender{Detail: strings.Clone(e.detail(row))}
			for _, field := range row.Key {
				offender.Key = append(offender.Key, strings.Clone(field))
			}
			return offender
		})
		if ctx.Err() != nil {
			break
		}
	}
	return found.offenders, e.total, ctx.Err()
}
