package streamdiff

import (
	"testing"

	"github.com/tieout/tieout/sdk"
)

func TestAdviceNamesTheConfigsKeys(t *testing.T) {
	for want, setting := range map[string]sdk.Setting{
		`csv.left.encoding: "cp1252"`:             {Name: "encoding", Value: "cp1252", Side: "left", Option: true},
		"csv.right.quotechar: null":               {Name: "quote", Value: "none", Side: "right", Option: true},
		"comparison.case_insensitive: true":       {Name: "ignore-case", Column: "name"},
		"comparison.numeric_decimal_places: 2":    {Name: "decimal-places", Value: "2"},
		"--memory 1GB":                            {Name: "memory", Value: "1GB"},
		"--left-skip-footer 1 (without --config)": {Name: "skip-footer", Value: "1", Side: "left"},
	} {
		if got := Wording(setting); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
