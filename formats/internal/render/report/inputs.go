package report

import (
	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addInputs() {
	b.section("Inputs").Scope = true
	inputs := b.run.Inputs
	var lines [][]Cell
	for _, input := range inputs {
		var stored, rows, leftOut any = "", input.Rows, ""
		if input.Bytes > 0 {
			stored = figure.Size(input.Bytes)
		}
		if b.run.Collection != nil {
			rows = unlessZero(input.Rows)
		}
		if isShaped(inputs[0]) || isShaped(inputs[1]) {
			leftOut = input.LeftOut
		}
		lines = append(lines, cells(input.Side, b.message(input.Location), b.message(input.Format), unlessZero(input.Files), stored, rows, leftOut))
	}
	b.grid(Grid{Headings: headings("Side", "Source", "Format", "Files", "Size", "Rows", "Left out"), Labels: 3}.withoutEmptyColumns(lines))
	for _, input := range inputs {
		if len(input.Steps) > 0 {
			b.note("Steps on the "+input.Side+": ", b.settings(input.Steps, "; "), ".")
		}
	}
	if !b.Standalone {
		return
	}
	warnings := first(b.run.Warnings, b.Lines)
	for _, warning := range warnings {
		b.add(Block{Text: phrase.Of("Warning: ", b.message(warning)), Style: Warning})
	}
	omitBeyond(b, len(warnings), len(b.run.Warnings), "warnings")
}

func isShaped(input sdk.Input) bool { return len(input.Steps) > 0 || input.LeftOut > 0 }

// settings lists steps or rules in words.
func (b *builder) settings(all []sdk.Setting, separator string) phrase.Phrase {
	var shown []phrase.Phrase
	for _, s := range first(all, b.Lines) {
		setting := phrase.Of(b.words(s.Name))
		if s.Value != "" {
			setting = phrase.Of(setting, " ", b.message(s.Value))
		}
		if s.Column != "" {
			setting = phrase.Of(setting, " for ", b.value(s.Column))
		}
		shown = append(shown, setting)
	}
	if more := len(all) - len(shown); more > 0 {
		shown = append(shown, phrase.Of("and ", more, " more"))
	}
	return phrase.Join(shown, separator)
}

func (b *builder) addEvidence() {
	e := b.run.Evidence
	if e == nil {
		return
	}
	started := e.Started.Format("2006-01-02 15:04:05 UTC")
	b.Stamp = phrase.Of("tieout ", b.message(e.Version), ", "+started)
	b.section("Evidence").Scope = true
	lines := [][]Cell{cells("Version", b.message(e.Version)), cells("Started", started), cells("Command", phrase.Message(e.Command, 8*b.Message))}
	for _, input := range b.run.Inputs {
		if input.SHA256 != "" {
			lines = append(lines, cells("SHA-256 of "+input.Side, phrase.Message(input.SHA256, len(input.SHA256))))
		}
	}
	b.grid(Grid{Labels: 2}.with(lines))
}

func (b *builder) addFiles() {
	if len(b.run.Files) == 0 {
		return
	}
	b.section("Result files")
	files := first(b.run.Files, b.Lines)
	for _, file := range files {
		b.note(b.message(file.Path))
	}
	omitBeyond(b, len(files), len(b.run.Files), "files")
}
