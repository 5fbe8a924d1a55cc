package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
)

// outputFlags say where the results go.
type outputFlags struct {
	OutputFormat   string   `group:"Outputs:" placeholder:"NAME" help:"Render the report as table, json, markdown, junit or html."`
	JSON           bool     `group:"Outputs:" name:"json" help:"Short for --output-format json."`
	Output         string   `group:"Outputs:" placeholder:"PATH" help:"Write the report to a file instead of stdout."`
	Sink           string   `group:"Outputs:" placeholder:"NAME" help:"Also deliver the result tables to this sink."`
	SinkOption     []string `group:"Outputs:" placeholder:"K=V" sep:"none" help:"Set an option of the sink."`
	EscapeFormulas bool     `group:"Outputs:" help:"Make CSV results safe to open in a spreadsheet."`
	Evidence       bool     `group:"Outputs:" help:"Add the version, the time, the command and each input's SHA-256 to the reports."`
	Dismiss        []string `group:"Outputs:" placeholder:"KIND" help:"Raise no suspicion of this kind, which you have looked into."`
}

// apply takes the job's first output to be the command's usual report, which the flags may
// redirect or replace, and adds the sink.
func (f *outputFlags) apply(j *job.Job) error {
	j.Evidence, j.Dismissed = j.Evidence || f.Evidence, append(j.Dismissed, f.Dismiss...)
	report, format := &j.Outputs[0], f.OutputFormat
	switch {
	case f.JSON && cmp.Or(format, "json") != "json":
		return fmt.Errorf("--json cannot be combined with --output-format %s", format)
	case f.JSON:
		format = "json"
	case format == "" && j.Command != job.Compare: // whose report is specified, whatever its name
		format = job.FormatOfReport(f.Output)
	}
	if format != "" && format != report.Format {
		report.Format, report.Options = format, nil
	}
	if f.Output != "" && f.Output != "-" {
		report.Path = f.Output
	}
	if f.Sink != "" {
		sink := job.Output{Sink: f.Sink}
		if err := addOptions(&sink.Options, "--sink-option", f.SinkOption); err != nil {
			return err
		}
		j.Outputs = append(j.Outputs, sink)
	} else if len(f.SinkOption) > 0 {
		return errors.New("--sink-option needs --sink")
	}
	for i := range j.Outputs {
		j.Outputs[i].EscapeFormulas = j.Outputs[i].EscapeFormulas || f.EscapeFormulas
	}
	return nil
}

// folderFlags ask for the result files.
type folderFlags struct {
	OutputDir    *string `group:"Outputs:" placeholder:"DIR" help:"Write the result tables as CSV, and summary.json, to this folder."`
	OutputPrefix *string `group:"Outputs:" placeholder:"TEXT" help:"Start those files' names with this (default: comparison_)."`
}

func (f *folderFlags) apply(j *job.Job) error {
	switch {
	case f.OutputDir == nil && f.OutputPrefix != nil:
		return errors.New("--output-prefix needs --output-dir")
	case f.OutputDir == nil:
	case *f.OutputDir == "":
		return errors.New("--output-dir needs a folder")
	default:
		j.Outputs = append(j.Outputs, job.Output{Directory: *f.OutputDir, Prefix: *cmp.Or(f.OutputPrefix, new(job.DefaultPrefix))})
	}
	return nil
}
