package main

import (
	_ "embed"
	"encoding/json"
)

//go:embed polars_peer.py
var polarsPeer string

func (t task) polars(python string) (*entrant, error) {
	settings := map[string]any{
		"paths": t.files, "headers": [2][]string{t.header(left), t.header(right)}, "separator": t.separator(),
		"keys": keyColumns, "values": t.valueColumns(), "operations": [][2]string{},
		"trim": t.config || t.sloppy, "ignore_case": t.sloppy, "tolerance": nil, "verify": t.verify, "rows_json": t.rowsJSON,
		"disjoint": t.disjoint, "left_out": nil,
	}
	if t.shaped {
		settings["left_out"] = leftOut
	}
	if t.sloppy {
		settings["tolerance"] = number(tolerance)
	}
	if t.pipe {
		settings["paths"] = [2]string{t.files[left], "-"}
	}
	if !t.ledger {
		var operations [][2]string
		var values []string
		for _, op := range t.operations {
			operations, values = append(operations, [2]string{op.Name, op.Column}), append(values, op.Column)
		}
		settings["operations"], settings["values"], settings["keys"] = operations, values, []string{groupColumn}
		if t.ungrouped {
			settings["keys"] = []string{}
		}
	}
	encoded, err := json.Marshal(settings)
	e := &entrant{name: "polars", command: []string{python, "-c", polarsPeer, string(encoded)}, check: t.checkPeer}
	if t.memory != "" {
		e.note = "has no memory limit"
	}
	return t.fed(e), err
}
