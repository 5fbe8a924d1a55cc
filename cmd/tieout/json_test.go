package main

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// json FILE OBJECT PATH=VALUE... checks members of one object in a file, stdout or stderr. OBJECT
// and PATH have dots between their steps. A string is given bare, and the rest as compact JSON.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: json FILE OBJECT PATH=VALUE...")
	}
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	for _, claim := range args[2:] {
		path, want, _ := strings.Cut(claim, "=")
		value := follow(ts, document, args[1]+"."+path)
		got, isText := value.(string)
		if !isText {
			encoded, err := json.Marshal(value)
			ts.Check(err)
			got = string(encoded)
		}
		if got != want {
			ts.Fatalf("%s is %s, want %s", path, got, want)
		}
	}
}

func follow(ts *testscript.TestScript, value any, path string) any {
	for step := range strings.SplitSeq(strings.TrimLeft(path, "."), ".") {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(parent) {
				value, found = parent[i], true
			}
		}
		if !found {
			ts.Fatalf("%s has no %s", path, step)
		}
	}
	return value
}
