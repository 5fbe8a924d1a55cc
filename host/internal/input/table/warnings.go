package table

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// Warnings returns what the user should know about how the source was read.
func (in *Input) Warnings() []string {
	warnings := in.readerWarnings()
	if in.Files != nil {
		warnings = append(warnings, in.Files.Warnings()...)
	}
	if in.short.Count > 0 {
		warnings = append(warnings, in.describeShort())
	}
	for i, text := range warnings {
		warnings[i] = in.Name() + ": " + text
	}
	return warnings
}

func (in *Input) readerWarnings() []string {
	if warner, ok := in.formatReader().(sdk.Warner); ok && in.warnings == nil {
		return slices.Clone(warner.Warnings())
	}
	return slices.Clone(in.warnings)
}

// formatReader returns nil for an input that is only described.
func (in *Input) formatReader() sdk.Reader {
	if in.opened == nil {
		return nil
	}
	return in.opened.Reader
}

// Suspect notes evidence that the input was misread. It is safe at any time.
func (in *Input) Suspect(s sdk.Suspicion) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !slices.ContainsFunc(in.suspicions, func(had sdk.Suspicion) bool { return had.Kind == s.Kind && had.Evidence == s.Evidence }) {
		in.suspicions = append(in.suspicions, s)
	}
}

// Suspicions returns those of the reader and those noted, each with its side, once the scan is over.
func (in *Input) Suspicions() []sdk.Suspicion {
	all := slices.Clone(in.suspicions)
	if suspecter, ok := in.formatReader().(sdk.Suspecter); ok {
		all = appendNewKinds(slices.Clone(suspecter.Suspicions()), all)
	}
	for i := range all {
		all[i].Side, all[i].Fix = in.Side, slices.Clone(all[i].Fix)
		for j := range all[i].Fix {
			all[i].Fix[j].Side = in.Setting("", "").Side
		}
	}
	return all
}

// appendNewKinds appends the suspicions of kinds that earlier lacks.
func appendNewKinds(earlier, later []sdk.Suspicion) []sdk.Suspicion {
	all := earlier
	for _, s := range later {
		if !slices.ContainsFunc(earlier, func(had sdk.Suspicion) bool { return had.Kind == s.Kind }) {
			all = append(all, s)
		}
	}
	return all
}

// place words the position of a record, such as "on line 7".
func (in *Input) place(record, line int64) string {
	file := ""
	if in.Files != nil {
		name, own := in.Files.Locate(sdk.InputError{Record: record, RecordLine: line})
		file, record, line = " of "+name, own.Record, own.RecordLine
	}
	if line == 0 {
		return fmt.Sprintf("at record %d%s", record, file)
	}
	return fmt.Sprintf("on line %d%s", line, file)
}
