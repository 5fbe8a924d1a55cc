// Package sdktest checks that formats, stores and sinks keep the contracts of package sdk. It runs
// each check directly, and then over the plugin protocol within the test's own process.
package sdktest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire"
)

// A check is one named trial.
type check struct {
	name string
	run  func(context.Context) error
}

// runChecks stops at the first failure, since one fault tends to fail the rest.
func runChecks(ctx context.Context, checks []check) error {
	for _, c := range checks {
		if err := recovering(func() error { return c.run(ctx) }); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

var errPanic = errors.New("panic")

func recovering(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: %v", errPanic, value)
		}
	}()
	return run()
}

// overWire passes use the extension as a host sees it, and waits for the plugin's side to finish.
func overWire(ctx context.Context, ext sdk.Extension, use func(sdk.Extension) error) error {
	ext.Name = "under test"
	remote, stop, err := wire.Loopback(ctx, ext)
	if err != nil {
		return err
	}
	return errors.Join(use(remote), stop())
}

// bothWays tests an extension as it is, and then as a host sees it.
func bothWays(ctx context.Context, ext sdk.Extension, test func(sdk.Extension) error) error {
	if err := recovering(func() error { return test(ext) }); err != nil {
		return err
	}
	if err := overWire(ctx, ext, test); err != nil {
		return fmt.Errorf("over the wire: %w", err)
	}
	return nil
}

func checkSchemes(schemes []string) error {
	for _, scheme := range schemes {
		if scheme != strings.ToLower(scheme) || strings.ContainsAny(scheme, ":/") {
			return fmt.Errorf("scheme %q is not a bare word in lower case", scheme)
		}
	}
	return nil
}

func checkDeclaration(name string, options []sdk.Option) error {
	if name == "" {
		return errors.New("it has no name")
	}
	for i, option := range options {
		if option.Name == "" || strings.Contains(option.Name, "=") {
			return fmt.Errorf("%q cannot be an option's name", option.Name)
		}
		if slices.ContainsFunc(options[:i], func(o sdk.Option) bool { return o.Name == option.Name }) {
			return fmt.Errorf("option %q is declared twice", option.Name)
		}
	}
	return nil
}

// withDefaults returns the options as the host would pass them.
func withDefaults(declared []sdk.Option, given map[string]string) (map[string]string, error) {
	all, unknown := map[string]string{}, maps.Clone(given)
	for _, option := range declared {
		if option.Default != "" {
			all[option.Name] = option.Default
		}
		delete(unknown, option.Name)
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("the host would reject the undeclared options %q", slices.Sorted(maps.Keys(unknown)))
	}
	maps.Copy(all, given)
	return all, nil
}

func compareRows(got, want [][]string, same func(column int, got, want string) bool) error {
	for i := range min(len(got), len(want)) {
		equal := len(got[i]) == len(want[i])
		for column := 0; equal && column < len(want[i]); column++ {
			equal = same(column, got[i][column], want[i][column])
		}
		if !equal {
			return fmt.Errorf("row %d is %.200q, want %.200q", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("got %d rows, want %d", len(got), len(want))
	}
	return nil
}
