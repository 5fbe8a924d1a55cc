package rowdiff

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/sdk"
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

// lookalikeWarnings stand in for the diagnosis of keys where a run reports only bridges.
func lookalikeWarnings(causes []sdk.Cause) (warnings []string) {
	for _, cause := range causes {
		warning := fmt.Sprintf("%d of the removed keys and as many added ones differ only in %s", cause.Count, strings.ReplaceAll(cause.Kind, "_", " "))
		if cause.Option != "" {
			warning += "; try " + cause.Option
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
