package dataset

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

const hiveNull = "__HIVE_DEFAULT_PARTITION__"

// A partitionValue is a cell that every row of a file shares.
type partitionValue struct {
	Column, Text string
	Null         bool
}

// hivePartition returns the values of a file's NAME=VALUE folders. Of two with one name, the deeper wins.
func hivePartition(name string) (values []partitionValue) {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		column, text, found := strings.Cut(folder, "=")
		if !found || column == "" {
			continue
		}
		value := partitionValue{Column: percentDecode(column), Null: text == hiveNull}
		if !value.Null {
			value.Text = percentDecode(text)
		}
		values = append(slices.DeleteFunc(values, func(v partitionValue) bool { return v.Column == value.Column }), value)
	}
	return values
}

// percentDecode keeps a percent sign that starts no escape, as Hive does.
func percentDecode(text string) string {
	var decoded []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if escaped, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				decoded, i = append(decoded, escaped[0]), i+2
				continue
			}
		}
		decoded = append(decoded, text[i])
	}
	return string(decoded)
}

// expectedIn returns the names that a file's header must hold, which those of its partition need not be.
func (d *Dataset) expectedIn(f *file) []string {
	return slices.DeleteFunc(slices.Clone(d.Settings.Expect), func(name string) bool {
		return slices.ContainsFunc(f.Partition, func(v partitionValue) bool { return foldName(v.Column) == foldName(name) })
	})
}
