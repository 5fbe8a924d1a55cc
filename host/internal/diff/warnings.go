package diff

import (
	"fmt"
	"strings"
)

// duplicateWarnings tells of each side's surplus rows. Programs that were written for
// csv-stream-diff look for its wording, so a drop-in run keeps it.
func duplicateWarnings(counts [2]int64, dropIn bool) []string {
	original := []string{"Duplicate keys detected. The comparison used the first occurrence for each key."}
	var found []string
	for side, name := range []string{"Left", "Right"} {
		count, rows := counts[side], "rows"
		if count == 0 {
			continue
		}
		if count == 1 {
			rows = "row"
		}
		original = append(original, fmt.Sprintf("%s file contains %d duplicate rows and comparison uses the first occurrence.", name, count))
		found = append(found, fmt.Sprintf("%d %s in %s", count, rows, strings.ToLower(name)))
	}
	switch {
	case found == nil:
		return nil
	case dropIn:
		return original
	}
	return []string{"Duplicate keys detected: " + strings.Join(found, " and ") + ". The first occurrence of each was compared."}
}
