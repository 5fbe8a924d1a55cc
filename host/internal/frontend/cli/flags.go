package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
)

var errStdinTwice = errors.New("only one side can be - (standard input)")

// A flagGroup is a set of flags that several grammars embed.
type flagGroup interface {
	apply(*job.Job) error
}

// applyFlags fills a job from flag groups. The job's source locations must be set.
func applyFlags(j *job.Job, groups ...flagGroup) error {
	for _, group := range groups {
		if err := group.apply(j); err != nil {
			return usageError{err}
		}
	}
	return nil
}

// sourceFlags say how each side is read. They override what the job already holds.
type sourceFlags struct {
	InputFormat string   `group:"Sources:" placeholder:"NAME" help:"Read both sides in this format (see tieout plugins list)."`
	LeftFormat  string   `group:"Sources:" placeholder:"NAME" help:"Read the left side in this format."`
	RightFormat string   `group:"Sources:" placeholder:"NAME" help:"Read the right side in this format."`
	InputOption []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of both sides' formats."`
	LeftOption  []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of the left side's format."`
	RightOption []string `group:"Sources:" placeholder:"K=V" sep:"none" help:"Set an option of the right side's format."`
}

func (f *sourceFlags) apply(j *job.Job) error {
	left, right := &j.Sources[job.Left], &j.Sources[job.Right]
	if left.Location == "-" && right.Location == "-" {
		return errStdinTwice
	}
	left.Format = cmp.Or(f.LeftFormat, f.InputFormat, left.Format)
	right.Format = cmp.Or(f.RightFormat, f.InputFormat, right.Format)
	return cmp.Or(
		addOptions(&left.SharedOptions, "--input-option", f.InputOption),
		addOptions(&right.SharedOptions, "--input-option", f.InputOption),
		addOptions(&left.Options, "--left-option", f.LeftOption),
		addOptions(&right.Options, "--right-option", f.RightOption))
}

// addOptions adds K=V settings to a map that may be nil.
func addOptions(options *map[string]string, flag string, settings []string) error {
	for _, setting := range settings {
		name, value, found := strings.Cut(setting, "=")
		if !found || name == "" {
			return fmt.Errorf("%s takes NAME=VALUE", flag) // what was typed may be a secret
		}
		if *options == nil {
			*options = map[string]string{}
		}
		(*options)[name] = value
	}
	return nil
}

// outputFlags say where the results go.
type outputFlags struct {
	OutputFormat   string   `group:"Outputs:" placeholder:"NAME" help:"Render the report as table, json, markdown, junit or html."`
	JSON           bool     `group:"Outputs:" name:"json" help:"Short for --output-format json."`
	Output         string   `group:"Outputs:" placeholder:"PATH" help:"Write the report to a file instead of stdout."`
	Sink           string   `group:"Outputs:" placeholder:"NAME" help:"Also deliver the result tables to this sink."`
	SinkOption     []string `group:"Outputs:" placeholder:"K=V" sep:"none" help:"Set an option of the sink."`
	EscapeFormulas bool     `group:"Outputs:" help:"Make CSV results safe to open in a spreadsheet."`
}

// apply takes the job's first output to be the command's usual report, which the flags may
// redirect or replace, and adds the sink.
func (f *outputFlags) apply(j *job.Job) error {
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

// resourceFlags bound a run. They override what the job already holds.
type resourceFlags struct {
	Workers *int   `group:"Resources:" placeholder:"N" help:"Use this many threads (default: one for each CPU)."`
	TempDir string `group:"Resources:" placeholder:"DIR" help:"Keep temporary files under this folder."`

	Spark     string   `group:"Resources:" placeholder:"MASTER" help:"Run on the Apache Spark cluster with this master URL."`
	SparkConf []string `group:"Resources:" placeholder:"K=V" sep:"none" help:"Pass a setting to Spark."`
}

func (f *resourceFlags) apply(j *job.Job) error {
	if f.Workers != nil {
		if *f.Workers < 1 || *f.Workers > job.MaxWorkers {
			return fmt.Errorf("--workers runs from 1 to %d", job.MaxWorkers)
		}
		j.Resources.Workers = *f.Workers
	}
	j.Resources.TempDir = cmp.Or(f.TempDir, j.Resources.TempDir)
	return f.applySpark(j)
}

func (f *resourceFlags) applySpark(j *job.Job) error {
	if f.Spark != "" {
		j.Spark = cmp.Or(j.Spark, &job.Spark{})
		j.Spark.Master = f.Spark
	}
	if len(f.SparkConf) == 0 {
		return nil
	}
	if j.Spark == nil {
		return errors.New("--spark-conf needs --spark")
	}
	j.Spark.Conf = append(j.Spark.Conf, f.SparkConf...)
	return addOptions(new(map[string]string), "--spark-conf", f.SparkConf)
}

// memoryFlags belong to the commands that can spill to disk.
type memoryFlags struct {
	Memory *string `group:"Resources:" placeholder:"SIZE" help:"Keep within this much memory, such as 256MB or 4GB, and spill the rest."`
}

func (f *memoryFlags) apply(j *job.Job) (err error) {
	if f.Memory != nil {
		if j.Resources.Memory, err = job.ParseSize(*f.Memory); err != nil {
			return fmt.Errorf("--memory: %w", err)
		}
	}
	return nil
}
