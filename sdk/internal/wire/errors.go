package wire

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A remoteError is the other side's error, which errors.Is and errors.As still see through.
type remoteError struct {
	text   string
	causes []error
}

func (e *remoteError) Error() string   { return e.text }
func (e *remoteError) Unwrap() []error { return e.causes }

func encodeError(err error) *pb.Error {
	if err == nil {
		return nil
	}
	encoded := &pb.Error{Text: []byte(err.Error()), Refused: errors.Is(err, sdk.ErrRefused), NotExist: errors.Is(err, fs.ErrNotExist)}
	if at := (*sdk.InputError)(nil); errors.As(err, &at) {
		encoded.Place = &pb.Place{
			Record: at.Record, RecordLine: at.RecordLine, Line: at.Line, Byte: at.Byte,
			Field: int64(at.Field), Column: []byte(at.Column), Text: []byte(at.Err.Error()),
		}
	}
	return encoded
}

// decodeError restores an error. If it quotes sent, an error of this side's, it wraps that too.
func decodeError(encoded *pb.Error, sent error) error {
	if encoded == nil {
		return nil
	}
	err := &remoteError{text: string(encoded.Text)}
	if encoded.Refused {
		err.causes = append(err.causes, sdk.ErrRefused)
	}
	if encoded.NotExist {
		err.causes = append(err.causes, fs.ErrNotExist)
	}
	if sent != nil && strings.Contains(err.text, sent.Error()) {
		err.causes = append(err.causes, sent)
	}
	if at := encoded.Place; at != nil {
		err.causes = []error{&sdk.InputError{
			Record: at.Record, RecordLine: at.RecordLine, Line: at.Line, Byte: at.Byte,
			Field: int(at.Field), Column: string(at.Column), Err: &remoteError{string(at.Text), err.causes},
		}}
	}
	return err
}

// outcome returns what a plugin's last frame reports. A plugin that was sent an error has failed,
// whatever it says.
func outcome(end *pb.End, sent error) error {
	if end.Error == nil {
		return sent
	}
	return decodeError(end.Error, sent)
}

// unlessEOF drops the end of data. A wrapped io.EOF is a failure, such as a lost connection.
func unlessEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}
