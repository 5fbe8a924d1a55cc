package jsonl

import (
	"errors"
	"fmt"

	"github.com/tieout/tieout/sdk"
)

// A fault is an error at a position in the data, within the field of that name if it has one.
type fault struct {
	at   int
	name string
	err  error
}

// locate places the fault, given the records and lines before its line and where that starts.
func (f *fault) locate(records, lines, start int) error {
	line := int64(lines) + 1
	return &sdk.InputError{
		Record: int64(records) + 1, RecordLine: line, Line: line, Byte: int64(f.at-start) + 1, Column: f.name, Err: f.err,
	}
}

func unexpected(line []byte, at int, want string) *fault {
	if pastSpace(line, at) == len(line) {
		return &fault{at: at, err: errors.New("malformed JSON: the line ends inside its object, which is cut off or spread over lines")}
	}
	return &fault{at: at, err: fmt.Errorf("malformed JSON: expected %s, not %q", want, line[at:at+1])}
}

func notAnObject(line []byte, at int) *fault {
	if line[at] == '[' {
		return &fault{at: at, err: errors.New("the line holds a JSON array, not an object; jq -c '.[]' writes an array's objects one to a line")}
	}
	return unexpected(line, at, "an object on each line")
}

func checkNothingFollows(line []byte, at int) *fault {
	if at = pastSpace(line, at); at < len(line) {
		return unexpected(line, at, "a line feed after the object")
	}
	return nil
}
