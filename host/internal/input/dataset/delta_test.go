package dataset_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const plainProtocol = `{"protocol":{"minReaderVersion":1}}`

func commit(version int) string { return fmt.Sprintf("_delta_log/%020d.json", version) }

// metadata takes columns as NAME:TYPE, with a ! before a partition column's name.
func metadata(columns ...string) string {
	var fields []map[string]any
	var partitions []string
	for _, column := range columns {
		name, kind, _ := strings.Cut(strings.TrimPrefix(column, "!"), ":")
		if fields = append(fields, map[string]any{"name": name, "type": kind, "nullable": true}); column[0] == '!' {
			partitions = append(partitions, name)
		}
	}
	schema, _ := json.Marshal(map[string]any{"fields": fields})
	action, _ := json.Marshal(map[string]any{"schemaString": string(schema), "partitionColumns": partitions})
	return string(action)
}

func history() map[string]string {
	return map[string]string{
		commit(0):           plainProtocol + `{"metaData":` + metadata("!day:date", "id:long") + `}{"add":{"path":"a%20b.parquet","partitionValues":{"day":"2024-01-01"}}}`,
		commit(1):           `{"commitInfo":{}}` + "\n" + `{"add":{"path":"_d=x/c.parquet","partitionValues":{"day":null}}}`,
		commit(2):           `{"remove":{"path":"a b.parquet"}}{"metaData":` + metadata("!day:date", "id:long", "note:string") + `}`,
		commit(3):           `{"remove":{"path":"_d=x/c.parquet"}}`,
		"a b.parquet":       `[["id"],[1]]`,
		"_d=x/c.parquet":    `[["id","day","dropped"],[2,"stale",0]]`,
		"never-in.parquet":  `[["id"],[9]]`,
		"_delta_log/0.crc":  "",
		commit(9) + ".temp": "",
	}
}

func TestDeltaVersions(t *testing.T) {
	onEachSite(t, history(), func(t *testing.T, s *site) {
		wantText(t, s.read("", nil), "day,id,note ")
		for version, want := range map[string]string{
			"0": "day,id 2024-01-01,1",
			"1": "day,id ~,2 2024-01-01,1",
			"2": "day,id,note ~,2,~",
			"4": "the Delta table has no version 4; its latest is 3",
			"x": `option version must be a whole number from 0, not "x"`,
		} {
			wantText(t, s.read("", map[string]string{"version": version}), want)
		}
	})
}

func TestOnlyAWholeCheckpointStandsInForCommits(t *testing.T) {
	onEachSite(t, history(), func(t *testing.T, s *site) {
		const part = "_delta_log/00000000000000000001.checkpoint.000000000%d.0000000002.parquet"
		version := map[string]string{"version": "2"}
		must(t, os.Remove(filepath.Join(s.dir, commit(0))))
		s.write(fmt.Sprintf(part, 1), `[["txn","protocol","metaData"],[null,{"minReaderVersion":1},null],[null,null,`+metadata("id:long")+`]]`)
		wantPart(t, s.read("", version), "its log no longer has version 0")
		s.write(fmt.Sprintf(part, 2), `[["add"],[{"path":"a%20b.parquet"}],[{"path":"never-in.parquet"}]]`)
		wantText(t, s.read("", version), "day,id,note ~,9,~")
	})
}

func TestALogThatCannotBeFollowed(t *testing.T) {
	for actions, want := range map[string]string{
		`{"add":{"path":"gone.parquet"}}`:     "gone.parquet: version 4 of the Delta table holds this file, but its folder does not",
		`{"add":{"path":"../other.parquet"}}`: "its folder does not",
		`{"add":{"path":"a b.parq`:            "00004.json: the commit is cut off",
		``:                                    "the commit is cut off",
		`{"protocol":{"minReaderVersion":4}}`: "needs reader version 4",
		`{"protocol":{"minReaderVersion":3,"readerFeatures":["timestampNtz","timeTravel"]}}`: "needs timeTravel, which",
		`{"add":{"path":"a b.parquet","deletionVector":{"storageType":"u"}}}`:                "needs deletion vectors",
		`{"metaData":{"configuration":{"delta.columnMapping.mode":"id"}}}`:                   "needs column mapping",
	} {
		s := newSite(t, history())
		s.write(commit(4), actions)
		wantPart(t, s.read("", nil), want)
	}
}

func TestPartitionValuesTakeTheirOneSpelling(t *testing.T) {
	s := newSite(t, map[string]string{
		"a.parquet": `[["id"],[1]]`,
		commit(0): plainProtocol + `{"metaData":` + metadata("!a:timestamp", "!b:timestamp", "!c:timestamp_ntz", "!d:decimal(9,2)", "!e:double", "!f:binary", "!g:string", "id:long") + `}
			{"add":{"path":"a.parquet","partitionValues":{"a":"2024-01-02 03:00:00.000000","b":"2024-01-02T03:00:00.250000Z","c":"2024-01-02 03:00:00",
			"d":"1.5","e":"1.0E7","f":"\u0001","g":""}}}`,
	})
	wantText(t, s.read("", nil), `a,b,c,d,e,f,g,id 2024-01-02 03:00:00+00,2024-01-02 03:00:00.25+00,2024-01-02 03:00:00,1.50,10000000,\x01,~,1`)
}
