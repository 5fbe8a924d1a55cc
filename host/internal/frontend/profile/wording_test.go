package profile

import (
	"testing"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

func TestAdviceNamesKeys(t *testing.T) {
	for want, settings := range map[string][]sdk.Setting{
		"skip_footer = 2 in [left]":                                                   {{Name: "skip-footer", Value: "2", Side: "left"}},
		"header = false in [left] and [right]":                                        {{Name: "no-header"}},
		`skip_rows = 1 and options.sheet = "Q1" in [right]`:                           {{Name: "skip-rows", Value: "1", Option: true, Side: "right"}, {Name: "sheet", Value: "Q1", Option: true, Side: "right"}},
		`where = ["a IN (1,2)"] in [left]`:                                            {{Name: "where", Value: "a IN (1,2)", Side: "left"}},
		`left_thousands = "." in [rows.columns."net pay"]`:                            {{Name: "thousands", Value: ".", Side: "left", Column: "net pay"}},
		`key = ["a", "b,c"] in [rows], and memory = "1GB" above the first table`:      {{Name: "key", Value: `a,"b,c"`}, {Name: "memory", Value: "1GB"}},
		`rename = { a = "b" } and tolerance = 0.01 and strict_nulls = true in [rows]`: {{Name: "rename", Value: "a=b"}, {Name: "tolerance", Value: "0.01"}, {Name: "strict-nulls"}},
		"dir in [[output]]":                                                           {{Name: "output-dir"}},
		"--no-progress":                                                               {{Name: "no-progress"}},
	} {
		same(t, Wording(&job.Job{})(settings...), want)
	}
	inMatch := Wording(&job.Job{Match: &job.Match{}})
	same(t, inMatch(sdk.Setting{Name: "accounting", Side: "left", Column: "net"}, sdk.Setting{Name: "amount", Value: "net", Side: "left"}), `left_accounting = true and amount = "net" in [match]`)
}
