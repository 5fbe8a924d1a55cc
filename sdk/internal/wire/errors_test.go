package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/iotest"

	"github.com/tieout/tieout/sdk"
)

func TestAnErrorKeepsItsPlaceAndKind(t *testing.T) {
	place := sdk.InputError{Record: 1, RecordLine: 2, Line: 3, Byte: 4, Field: 5, Column: "\xff", Err: fmt.Errorf("%w: \xfe", sdk.ErrRefused)}
	sent := fmt.Errorf("sheet 1: %w", &place)
	got := decodeError(encodeError(sent), nil)
	var at *sdk.InputError
	if got.Error() != sent.Error() || !errors.Is(got, sdk.ErrRefused) || !errors.As(got, &at) || at.Error() != place.Error() {
		t.Errorf("got %q at %v", got, at)
	}
}

// careless takes any failure of its input for the end.
type careless struct{ io.Reader }

func (careless) Columns() []string { return nil }
func (careless) Close() error      { return nil }

func (c careless) Read(context.Context, *sdk.Batch) error {
	_, _ = io.Copy(io.Discard, c.Reader)
	return io.EOF
}

func TestAPluginCannotHideTheHostsFailure(t *testing.T) {
	failure := errors.New("disk on fire")
	remote, stop, err := Loopback(t.Context(), sdk.Extension{
		Formats: []sdk.Format{{Open: func(_ context.Context, src *sdk.Source) (sdk.Reader, error) { return careless{src.Input}, nil }}},
		Sinks: []sdk.Sink{{Deliver: func(ctx context.Context, d *sdk.Delivery) error {
			reader, _ := d.Tables[0].Open(ctx)
			_ = reader.Read(ctx, &sdk.Batch{})
			return nil
		}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	reader, err := remote.Formats[0].Open(t.Context(), &sdk.Source{Input: iotest.ErrReader(failure)})
	if err != nil {
		t.Fatal(err)
	}
	if err := reader.Read(t.Context(), &sdk.Batch{}); !errors.Is(err, failure) {
		t.Errorf("reading gave %v", err)
	}
	table := sdk.Table{Open: func(context.Context) (sdk.Reader, error) { return nil, failure }}
	if err := remote.Sinks[0].Deliver(t.Context(), &sdk.Delivery{Tables: []sdk.Table{table}}); !errors.Is(err, failure) {
		t.Errorf("delivering gave %v", err)
	}
	if err := errors.Join(reader.Close(), stop()); err != nil {
		t.Error(err)
	}
}
