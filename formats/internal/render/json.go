package render

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

const bufferBytes = 64 << 10

// JSON writes everything but the reported rows. For a row diff, the members from files to
// elapsed_seconds are those of csv-stream-diff's summary.json, in its order.
func JSON(ctx context.Context, to io.Writer, out *sdk.Output) error {
	d := jsonDocument{&jsonWriter{out: bufio.NewWriterSize(to, bufferBytes)}, out}
	d.open("{")
	if out.Command == "run" {
		d.checks()
	}
	if err := d.summaryFile(); err != nil {
		return err
	}
	if err := d.findings(ctx); err != nil {
		return err
	}
	d.close("}")
	d.put("\n")
	return d.out.Flush()
}

type jsonDocument struct {
	*jsonWriter
	run *sdk.Output
}

func (d jsonDocument) checks() {
	d.member("passed").boolean(failedChecks(d.run) == 0)
	d.member("name").text(d.run.Title)
	objects(d.member("checks"), d.run.Checks, func(check sdk.Check) {
		d.member("name").text(check.Name)
		d.member("passed").boolean(check.Passed)
		d.member("measure").text(check.Measure)
		d.member("value").text(check.Value)
		d.member("limit").text(check.Limit)
		d.member("offender_count").integer(check.OffenderCount)
		objects(d.member("offenders"), check.Offenders, func(offender sdk.Offender) {
			d.member("key").texts(offender.Key)
			d.member("detail").text(offender.Detail)
		})
	})
}

func (d jsonDocument) summaryFile() error {
	rows := d.run.Rows
	d.member("files").object(func() {
		for _, input := range d.run.Inputs {
			d.member(input.Side).text(input.Location)
		}
	})
	if err := d.counts(); err != nil {
		return err
	}
	d.member("outputs").object(func() {
		for _, file := range d.run.Files {
			d.member(file.Name).text(file.Path)
		}
	})
	d.member("warnings").texts(d.run.Warnings)
	if rows == nil {
		return nil
	}
	if len(d.run.Settings) > 0 {
		if err := d.member("effective_config").embed(d.run.Settings); err != nil {
			return fmt.Errorf("the effective configuration: %w", err)
		}
	}
	d.member("elapsed_seconds").literal(strconv.FormatFloat(d.run.Elapsed.Seconds(), 'f', 6, 64))
	return nil
}

func (d jsonDocument) counts() error {
	rows := d.run.Rows
	if rows == nil {
		d.member("counts").object(func() {
			for _, input := range d.run.Inputs {
				d.member("total_" + input.Side + "_rows").integer(input.Rows)
			}
		})
		return nil
	}
	counts, err := json.Marshal(rows.Counts)
	if err != nil {
		return err
	}
	if err := d.member("counts").embed(counts); err != nil {
		return err
	}
	d.member("sampling").object(func() {
		mode := "full"
		if rows.Sample.Requested > 0 {
			mode = "sampled"
		}
		d.member("mode").text(mode)
		d.member("requested_size").integer(rows.Sample.Requested)
		d.member("actual_size").integer(rows.Sample.Actual)
		d.member("seed").integer(rows.Sample.Seed)
		d.member("left_unique_population").integer(rows.Counts.LeftUniqueKeys)
	})
	return nil
}

func (d jsonDocument) findings(ctx context.Context) error {
	different, err := differs(d.run)
	if err != nil {
		return err
	}
	d.member("differs").boolean(different)
	objects(d.member("inputs"), d.run.Inputs[:], func(input sdk.Input) {
		d.member("side").text(input.Side)
		d.member("format").text(input.Format)
		d.member("bytes").positiveOrNull(input.Bytes)
		d.member("rows").integer(input.Rows)
	})
	if d.run.Rows != nil {
		d.diagnosis(d.run.Rows)
	}
	if err := d.summaries(ctx); err != nil {
		return err
	}
	return d.bridges(ctx)
}

func (d jsonDocument) diagnosis(rows *sdk.RowDiff) {
	d.member("key").texts(rows.Key)
	d.member("key_diagnosis")
	d.causes(rows.KeyCauses)
	objects(d.member("columns"), rows.Columns, func(column sdk.ColumnDiff) {
		d.member("left").text(column.Left)
		d.member("right").text(column.Right)
		d.member("mismatches").integer(column.Mismatches)
		d.member("diagnosis")
		d.causes(column.Causes)
	})
	d.member("only_in_left_columns").texts(rows.OnlyLeftColumns)
	d.member("only_in_right_columns").texts(rows.OnlyRightColumns)
	d.member("notes").array(func() {
		if rows.Sample.Requested > 0 {
			d.text(unsampledNote)
		}
	})
}

func (d jsonDocument) causes(causes []sdk.Cause) {
	objects(d.jsonWriter, causes, func(cause sdk.Cause) {
		d.member("kind").text(cause.Kind)
		d.member("count").integer(cause.Count)
		d.member("option").textOrNull(cause.Option)
	})
}

func (d jsonDocument) summaries(ctx context.Context) error {
	if len(d.run.Summaries) == 0 {
		return nil
	}
	d.member("summaries").open("[")
	for _, summary := range d.run.Summaries {
		d.open("{")
		d.member("name").text(summary.Name)
		d.member("differs").boolean(summary.Differs)
		d.member("by").texts(summaryKey(&summary))
		d.member("results").texts(summary.Results)
		d.member("rows").open("[")
		for row, err := range summaryRows(ctx, &summary) {
			if err != nil {
				return err
			}
			d.object(func() { d.summaryRow(summary.Results, row) })
		}
		d.close("]")
		d.close("}")
	}
	d.close("]")
	return nil
}

func (d jsonDocument) summaryRow(labels []string, row summaryRow) {
	rank, _ := strconv.ParseInt(row.control[rankColumn], 10, 64) // an unranked row has none
	d.member("group").texts(row.key)
	d.member("presence").text(row.control[presenceColumn])
	d.member("rank").positiveOrNull(rank)
	d.member("rank_state").text(row.control[rankStateColumn])
	names := [resultColumns]string{"before", "after", "difference", "difference_state", "percentage", "percentage_state"}
	d.member("results").array(func() {
		for i, label := range labels {
			d.object(func() {
				d.member("result").text(label)
				for column, cell := range row.result(i) {
					d.member(names[column]).textOrNull(cell)
				}
			})
		}
	})
}

func (d jsonDocument) bridges(ctx context.Context) error {
	if d.run.Bridges == nil {
		return nil
	}
	d.member("bridges").open("[")
	for bridge, err := range d.run.Bridges {
		if err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return err
		}
		d.object(func() { d.bridge(bridge) })
	}
	d.close("]")
	return nil
}

func (d jsonDocument) bridge(b *sdk.Bridge) {
	if b.Name != "" {
		d.member("name").text(b.Name)
	}
	d.member("column").text(b.Column)
	d.member("by").texts(b.By)
	d.member("group").texts(b.Group)
	for _, term := range termsOf(b) {
		d.member(term.name).text(term.Amount)
	}
	d.member("difference").text(b.Difference)
	d.member("increases").text(b.Increases)
	d.member("decreases").text(b.Decreases)
	d.member("cancelled").text(b.Cancelled)
	d.member("rows").object(func() {
		for _, term := range termsOf(b) {
			d.member(term.name).integer(term.Rows)
		}
	})
	d.member("blanks").object(func() {
		d.member("before").integer(b.BlankBefore)
		d.member("after").integer(b.BlankAfter)
	})
	objects(d.member("top"), b.Top, func(row sdk.Contribution) {
		d.member("key").texts(row.Key)
		d.member("term").text(row.Term)
		d.member("amount").text(row.Amount)
		d.member("before").textOrNull(row.Before)
		d.member("after").textOrNull(row.After)
		d.member("left_row").positiveOrNull(row.LeftRow)
		d.member("right_row").positiveOrNull(row.RightRow)
	})
}
