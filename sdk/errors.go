package sdk

import (
	"errors"
	"fmt"
	"strings"
)

// ErrRefused marks well-formed work that tieout declines, such as input past a limit.
// An error that wraps it ends the command with status 77.
var ErrRefused = errors.New("refused")

// An InputError places a fault in a source. Positions count from 1, and 0 means unknown.
// The host adds the side and the file.
type InputError struct {
	Record     int64  // logical record, the header included
	RecordLine int64  // physical line on which the record starts
	Line       int64  // physical line of the offending byte
	Byte       int64  // position of that byte within its line
	Field      int    // position of the field within its record
	Column     string // name of that field
	Err        error
	_          struct{}
}

func (e *InputError) Error() string {
	var place []string
	note := func(format string, position int64) {
		if position > 0 {
			place = append(place, fmt.Sprintf(format, position))
		}
	}
	note("record %d", e.Record)
	if e.Line == 0 || e.Line == e.RecordLine {
		note("line %d", e.RecordLine)
	} else {
		note("starting on line %d", e.RecordLine)
		note("line %d", e.Line)
	}
	note("byte %d", e.Byte)
	switch {
	case e.Column != "" && e.Field > 0:
		place = append(place, fmt.Sprintf("field %d (%q)", e.Field, e.Column))
	case e.Column != "":
		place = append(place, fmt.Sprintf("column %q", e.Column))
	default:
		note("field %d", int64(e.Field))
	}
	if len(place) == 0 {
		return e.Err.Error()
	}
	return strings.Join(place, ", ") + ": " + e.Err.Error()
}

func (e *InputError) Unwrap() error { return e.Err }
