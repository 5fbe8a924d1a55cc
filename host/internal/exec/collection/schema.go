package collection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// schemaChanges lists how the declarations of paired columns differ, where both sources make them.
func schemaChanges(inputs [2]*table.Input, paired [][2]int) (changes []sdk.SchemaChange) {
	left, right := inputs[job.Left].Schema(), inputs[job.Right].Schema()
	both := left.Declares & right.Declares
	note := func(column, kind, l, r string) {
		if l != r {
			changes = append(changes, sdk.SchemaChange{Column: column, Kind: kind, Left: l, Right: r})
		}
	}
	paired = slices.Compact(slices.SortedFunc(slices.Values(paired), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }))
	for _, at := range paired {
		name, l, r := inputs[job.Left].Columns[at[job.Left]], inputs[job.Left].Field(at[job.Left]), inputs[job.Right].Field(at[job.Right])
		switch {
		case l.Kind == sdk.KindUnknown || r.Kind == sdk.KindUnknown:
		case family(l) != family(r):
			changes = append(changes, sdk.SchemaChange{Column: name, Kind: "type", Left: cmp.Or(l.Declared, family(l)), Right: cmp.Or(r.Declared, family(r))})
		case l.Kind == sdk.KindDecimal && both&sdk.DeclaresScale != 0:
			note(name, "scale", scale(l), scale(r))
		case both&sdk.DeclaresLength != 0:
			note(name, "length", length(l), length(r))
		}
		if both&sdk.DeclaresNullability != 0 {
			note(name, "nullability", nullability(l), nullability(r))
		}
	}
	if both&sdk.DeclaresKey != 0 && !sameKey(left.Key, right.Key, paired) {
		keys := [2]string{keyNames(inputs[job.Left]), keyNames(inputs[job.Right])}
		changes = append(changes, sdk.SchemaChange{Column: cmp.Or(keys[:]...), Kind: "key", Left: cmp.Or(keys[job.Left], "none"), Right: cmp.Or(keys[job.Right], "none")})
	}
	return changes
}

func family(f sdk.Field) string {
	return map[sdk.Kind]string{
		sdk.KindText: "text", sdk.KindInteger: "integer", sdk.KindDecimal: "decimal", sdk.KindFloat32: "float", sdk.KindFloat64: "float",
		sdk.KindBoolean: "boolean", sdk.KindDate: "date", sdk.KindTime: "time", sdk.KindTimestamp: "timestamp",
		sdk.KindJSON: "json", sdk.KindBinary: "binary",
	}[f.Kind]
}

const unlimited = "unlimited"

func scale(f sdk.Field) string {
	if f.Precision == 0 {
		return unlimited
	}
	return fmt.Sprint(f.Scale)
}

func length(f sdk.Field) string {
	if f.Length == 0 {
		return unlimited
	}
	return strconv.Itoa(f.Length)
}

func nullability(f sdk.Field) string {
	if f.NotNull {
		return "not null"
	}
	return "nullable"
}

// sameKey reports whether two primary keys have the same paired columns, in any order.
func sameKey(left, right []int, paired [][2]int) bool {
	return len(left) == len(right) && !slices.ContainsFunc(left, func(l int) bool {
		return !slices.ContainsFunc(paired, func(at [2]int) bool { return at[job.Left] == l && slices.Contains(right, at[job.Right]) })
	})
}

func keyNames(in *table.Input) string {
	var names []string
	for _, position := range in.Schema().Key {
		names = append(names, in.Columns[position])
	}
	return strings.Join(names, ", ")
}
