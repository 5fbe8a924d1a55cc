package json

import "github.com/tieout/tieout/sdk"

type sampling struct {
	Mode       string `json:"mode"`
	Requested  int64  `json:"requested_size"`
	Actual     int64  `json:"actual_size"`
	Seed       int64  `json:"seed"`
	Population int64  `json:"left_unique_population"`
}

func samplingOf(d *sdk.RowDiff) sampling {
	mode := "full"
	if d.Sample.Requested > 0 {
		mode = "sampled"
	}
	return sampling{mode, d.Sample.Requested, d.Sample.Actual, d.Sample.Seed, d.Counts.LeftUniqueKeys}
}

const unsampledNote = "The sample narrows matched, only_in_left, different_rows and different_cells. " +
	"The other counts, only_in_right included, are unsampled: they cover the whole files."

type rowDiff struct {
	Key              []string `json:"key"`
	KeyDiagnosis     []cause  `json:"key_diagnosis"`
	Columns          []column `json:"columns"`
	OnlyLeftColumns  []string `json:"only_in_left_columns"`
	OnlyRightColumns []string `json:"only_in_right_columns"`
	IgnoredColumns   []string `json:"ignored_columns"`
	SummedColumns    []string `json:"summed_columns,omitempty"`
	Notes            []string `json:"notes"`
}

type column struct {
	Left       string  `json:"left"`
	Right      string  `json:"right"`
	Mismatches int64   `json:"mismatches"`
	Diagnosis  []cause `json:"diagnosis"`
}

type cause struct {
	Kind   string  `json:"kind"`
	Count  int64   `json:"count"`
	Option *string `json:"option"`
	Detail string  `json:"detail,omitempty"`
}

func rowDiffOf(d *sdk.RowDiff) rowDiff {
	notes := []string{}
	if d.Sample.Requested > 0 {
		notes = append(notes, unsampledNote)
	}
	return rowDiff{
		texts(d.Key), converted(d.KeyCauses, causeOf), converted(d.Columns, columnOf),
		texts(d.OnlyLeftColumns), texts(d.OnlyRightColumns), texts(d.IgnoredColumns), texts(d.SummedColumns), notes,
	}
}

func columnOf(c sdk.ColumnDiff) column {
	return column{text(c.Left), text(c.Right), c.Mismatches, converted(c.Causes, causeOf)}
}

func causeOf(c sdk.Cause) cause {
	return cause{c.Kind, c.Count, orNull(text(c.Option)), text(c.Detail)}
}

type schemaChange struct {
	Column string `json:"column"`
	Kind   string `json:"kind"`
	Left   string `json:"left"`
	Right  string `json:"right"`
}

func schemaChangeOf(c sdk.SchemaChange) schemaChange {
	return schemaChange{text(c.Column), c.Kind, text(c.Left), text(c.Right)}
}

func tableOf(t *sdk.TableDiff) object {
	members := object{
		member{"name", text(t.Name)}, member{"right_name", orNull(text(t.RightName))},
		member{"status", t.Status}, member{"passed", !t.Failed}, member{"error", orNull(text(t.Error))},
	}
	if t.Output == nil {
		return members
	}
	if d := t.Output.Rows; d != nil {
		members = append(members, member{"counts", d.Counts}, member{"sampling", samplingOf(d)})
	}
	members = append(members, member{"inputs", converted(t.Output.Inputs[:], inputOf)})
	members = append(members, results(t.Output)...)
	return append(members, member{"schema", converted(t.Schema, schemaChangeOf)}, member{"checks", converted(t.Output.Checks, checkOf)})
}
