package spark

import "github.com/tieout/tieout/sdk"

// Restate rebuilds an error that crossed from another process as text.
func Restate(message string, refused bool) error { return restated{message, refused} }

type restated struct {
	message string
	refused bool
}

func (e restated) Error() string        { return e.message }
func (e restated) Is(target error) bool { return e.refused && target == sdk.ErrRefused }
