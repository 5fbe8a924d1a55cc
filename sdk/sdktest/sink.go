package sdktest

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// A SinkCase says where a sink may write and how to see what it wrote.
type SinkCase struct {
	// Options returns the options for a new, empty destination. It is called for each delivery.
	Options func() map[string]string
	// ReadBack returns the rows of a table at the destination that the options name, in order and
	// without a header. A null is "", and a number may have any spelling of its value.
	// It must fail if the table is not there.
	ReadBack func(options map[string]string, table string) ([][]string, error)
	_        struct{}
}

// TestSink returns the first way in which a sink breaks its contract. It delivers tables of
// awkward text, of every type, of no rows and of many, which must all read back, and then
// deliveries that fail or are cancelled near the end, which must leave no table.
func TestSink(ctx context.Context, sink sdk.Sink, c SinkCase) error {
	checks := []check{{"declaration", func(context.Context) error { return checkDeclaration(sink.Name, sink.Options) }}}
	for _, route := range []struct {
		name    string
		deliver func(context.Context, *sdk.Delivery) error
	}{
		{"", sink.Deliver},
		{"over the wire: ", func(ctx context.Context, d *sdk.Delivery) error {
			return overWire(ctx, sdk.Extension{Sinks: []sdk.Sink{sink}}, func(remote sdk.Extension) error { return remote.Sinks[0].Deliver(ctx, d) })
		}},
	} {
		routed := sink
		routed.Deliver = route.deliver
		for _, m := range []scenario{none, openFails, readFails, cancelled} {
			checks = append(checks, check{route.name + string(m), func(ctx context.Context) error { return c.try(ctx, routed, m) }})
		}
	}
	if err := runChecks(ctx, checks); err != nil {
		return fmt.Errorf("sink %q: %w", sink.Name, err)
	}
	return nil
}

func (c SinkCase) try(ctx context.Context, sink sdk.Sink, m scenario) error {
	given := c.Options()
	options, err := withDefaults(sink.Options, given)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	fixtures := newFixtures()
	last := fixtures[len(fixtures)-1]
	last.scenario, last.cancel = m, cancel
	delivery := &sdk.Delivery{Options: options}
	for _, f := range fixtures {
		delivery.Tables = append(delivery.Tables, f.table())
	}
	switch err := sink.Deliver(ctx, delivery); {
	case m == none && err != nil:
		return err
	case m != none && err == nil:
		return errors.New("the sink reported success")
	}
	for _, f := range fixtures {
		if err := c.verify(given, f, m == none); err != nil {
			return fmt.Errorf("table %s: %w", f.name, err)
		}
	}
	return nil
}

func (c SinkCase) verify(options map[string]string, f *fixture, committed bool) error {
	rows, err := c.ReadBack(options, f.name)
	switch {
	case f.open.Load() != 0:
		return errors.New("a reader was not closed exactly once")
	case !committed && err == nil:
		return errors.New("it was left behind")
	case !committed:
		return nil
	case err != nil:
		return err
	}
	return compareRows(rows, f.rows, func(column int, got, want string) bool { return sameValue(f.columns[column].Type, got, want) })
}

func sameValue(kind sdk.Type, got, want string) bool {
	if kind == sdk.Text || got == "" || want == "" {
		return got == want
	}
	if kind == sdk.Float {
		a, errA := strconv.ParseFloat(got, 64)
		b, errB := strconv.ParseFloat(want, 64)
		return errA == nil && errB == nil && a == b
	}
	a, okA := new(big.Rat).SetString(got)
	b, okB := new(big.Rat).SetString(want)
	return okA && okB && a.Cmp(b) == 0
}
