// Package json writes a run's data as one JSON object, for programs.
package json

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"time"

	"github.com/tieout/tieout/formats/internal/render/report"
	"github.com/tieout/tieout/sdk"
)

// Render writes everything but the reported rows. For a row diff, the members from files to
// elapsed_seconds are those of csv-stream-diff's summary.json, in its order.
func Render(ctx context.Context, to io.Writer, out *sdk.Output) error {
	s := newStream(bufio.NewWriterSize(to, 64<<10))
	var document object
	if out.Command == "run" {
		// Only checks and tables can fail a profile.
		passed := out.Verdict.Passed || len(out.Checks) == 0 && out.Collection == nil
		document = object{member{"passed", passed}, member{"name", text(out.Title)}, member{"checks", converted(out.Checks, checkOf)}}
	}
	document = append(append(document, summaryFile(out)...), findings(out)...)
	if err := s.object(ctx, document); err != nil {
		return err
	}
	s.put('\n')
	return s.out.Flush()
}

func summaryFile(out *sdk.Output) object {
	var files, totals, outputs object
	for _, input := range out.Inputs {
		files = append(files, member{input.Side, text(input.Location)})
		totals = append(totals, member{"total_" + input.Side + "_rows", input.Rows})
	}
	for _, file := range out.Files {
		outputs = append(outputs, member{text(file.Name), text(file.Path)})
	}
	warnings := texts(out.Warnings)
	for _, s := range out.Suspicions {
		warnings = append(warnings, text(report.SuspicionText(s)))
	}
	if out.Rows == nil {
		return object{member{"files", files}, member{"counts", totals}, member{"outputs", outputs}, member{"warnings", warnings}}
	}
	members := object{
		member{"files", files}, member{"counts", out.Rows.Counts}, member{"sampling", samplingOf(out.Rows)},
		member{"outputs", outputs}, member{"warnings", warnings},
	}
	if len(out.Settings) > 0 {
		members = append(members, member{"effective_config", json.RawMessage(out.Settings)})
	}
	return append(members, member{"elapsed_seconds", json.Number(strconv.FormatFloat(out.Elapsed.Seconds(), 'f', 6, 64))})
}

func findings(out *sdk.Output) object {
	members := object{
		member{"differs", out.Verdict.Differs},
		member{"inputs", converted(out.Inputs[:], inputOf)},
		member{"suspicions", converted(out.Suspicions, suspicionOf)},
	}
	if e := out.Evidence; e != nil {
		members = append(members, member{"run", evidence{e.Version, e.Started.Format(time.RFC3339), text(e.Command)}})
	}
	members = append(members, results(out)...)
	if out.Match != nil {
		members = append(members, member{"match", matchOf(out.Match)})
	}
	if out.Collection != nil {
		members = append(members, member{"tables", listOf(each(out.Collection.Tables), tableOf)}, member{"ignored_tables", texts(out.Collection.Ignored)})
	}
	return members
}

// results are the members that a run and each table of a collection have alike.
func results(out *sdk.Output) (members object) {
	if out.Rows != nil {
		members = append(members, rowDiffOf(out.Rows))
	}
	if len(out.Summaries) > 0 {
		members = append(members, member{"summaries", listOf(each(out.Summaries), summaryOf)})
	}
	if out.Bridges != nil {
		members = append(members, member{"bridges", listOf(out.Bridges, bridgeOf)})
	}
	return members
}

type check struct {
	Name          string     `json:"name"`
	Passed        bool       `json:"passed"`
	Measure       string     `json:"measure"`
	Value         string     `json:"value"`
	Limit         string     `json:"limit"`
	OffenderCount int64      `json:"offender_count"`
	Offenders     []offender `json:"offenders"`
}

type offender struct {
	Key    []string `json:"key"`
	Detail string   `json:"detail"`
}

func checkOf(c sdk.Check) check {
	offenders := converted(c.Offenders, func(o sdk.Offender) offender { return offender{texts(o.Key), text(o.Detail)} })
	return check{text(c.Name), c.Passed, text(c.Measure), text(c.Value), text(c.Limit), c.OffenderCount, offenders}
}

type input struct {
	Side    string `json:"side"`
	Format  string `json:"format"`
	Bytes   *int64 `json:"bytes"`
	Rows    int64  `json:"rows"`
	LeftOut int64  `json:"left_out"`
	Steps   []step `json:"steps"`
	Files   int    `json:"files,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
}

type step struct {
	Name  string  `json:"name"`
	Value *string `json:"value"`
}

func inputOf(in sdk.Input) input {
	steps := converted(in.Steps, func(s sdk.Setting) step { return step{s.Name, orNull(text(s.Value))} })
	return input{in.Side, text(in.Format), orNull(max(in.Bytes, 0)), in.Rows, in.LeftOut, steps, in.Files, in.SHA256}
}

type suspicion struct {
	Kind     string  `json:"kind"`
	Side     *string `json:"side"`
	Evidence string  `json:"evidence"`
	Advice   *string `json:"advice"`
}

func suspicionOf(s sdk.Suspicion) suspicion {
	return suspicion{text(s.Kind), orNull(s.Side), text(s.Evidence), orNull(text(s.Advice))}
}

type evidence struct {
	Version string `json:"version"`
	Started string `json:"started"`
	Command string `json:"command"`
}
