package output

import (
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// writeTextSummary writes summary.txt in csv-stream-diff's layout, title included, since scripts
// written for that tool read it.
func writeTextSummary(w io.Writer, out *sdk.Output) error {
	var rows sdk.RowDiff
	if out.Rows != nil {
		rows = *out.Rows
	}
	mode := "full"
	if rows.Sample.Requested > 0 {
		mode = "sampled"
	}
	blocks := []string{
		underlined("csv-stream-diff summary", nil, strings.Repeat("=", 22)),
		fmt.Sprintf("left_file: %s\nright_file: %s\nmode: %s\nsample_requested_size: %d\nsample_actual_size: %d\nsample_seed: %d",
			printable(out.Inputs[0].Location), printable(out.Inputs[1].Location), mode,
			rows.Sample.Requested, rows.Sample.Actual, rows.Sample.Seed),
	}
	if out.Rows != nil {
		blocks = append(blocks, underlined("counts", countLines(rows.Counts), "------"))
	}
	var outputs []string
	for _, file := range out.Files {
		outputs = append(outputs, file.Path)
	}
	blocks = append(blocks, underlined("outputs", outputs, "-------"))
	if len(out.Warnings) > 0 {
		blocks = append(blocks, underlined("warnings", out.Warnings, "--------"))
	}
	_, err := fmt.Fprintf(w, "%s\n\nelapsed_seconds: %.3f\n", strings.Join(blocks, "\n\n"), out.Elapsed.Seconds())
	return err
}

func underlined(title string, lines []string, rule string) string {
	block := []string{title, rule}
	for _, line := range lines {
		block = append(block, printable(line))
	}
	return strings.Join(block, "\n")
}

// countLines takes the counts' names and order from their JSON tags, as summary.json does.
func countLines(counts sdk.Counts) (lines []string) {
	for field, value := range reflect.ValueOf(counts).Fields() {
		if !field.IsExported() {
			continue
		}
		digits := strconv.FormatInt(value.Int(), 10)
		for i := len(digits) - 3; i > 0; i -= 3 {
			digits = digits[:i] + "," + digits[i:]
		}
		lines = append(lines, field.Tag.Get("json")+": "+digits)
	}
	return lines
}

// printable replaces control characters and bytes that are not UTF-8.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsGraphic(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}
