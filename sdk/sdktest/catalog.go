package sdktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// TestCatalog returns the first way in which a format's catalog of a source differs from the given
// tables, or breaks its contract. Each case's Name is a table's, and of its Source only Header and
// Expect count. It reads each table as TestFormat would, and then all of them at once.
func TestCatalog(ctx context.Context, format sdk.Format, source sdk.Source, tables ...FormatCase) (err error) {
	if format.OpenCatalog == nil || format.Access == sdk.Stream {
		return fmt.Errorf("format %q has no catalog", format.Name)
	}
	if source.Options, err = withDefaults(format.Options, source.Options); err == nil {
		err = bothWays(ctx, sdk.Extension{Formats: []sdk.Format{format}}, func(ext sdk.Extension) error {
			catalog, err := ext.Formats[0].OpenCatalog(ctx, new(source))
			if err != nil {
				return err
			}
			return errors.Join(checkCatalog(ctx, catalog, tables), catalog.Close())
		})
	}
	if err != nil {
		return fmt.Errorf("catalog of format %q: %w", format.Name, err)
	}
	return nil
}

func checkCatalog(ctx context.Context, catalog sdk.Catalog, tables []FormatCase) (err error) {
	var names []string
	var trials []*trial
	for _, table := range tables {
		open := func(ctx context.Context, src *sdk.Source) (sdk.Reader, error) {
			return catalog.Open(ctx, table.Name, src)
		}
		names, trials = append(names, table.Name), append(trials, &trial{sdk.Format{Access: sdk.Locator, Open: open}, table})
	}
	if slices.Sort(names); !slices.Equal(slices.Sorted(slices.Values(catalog.Tables())), names) {
		return fmt.Errorf("the tables are %q, want %q", catalog.Tables(), names)
	}
	if reader, err := catalog.Open(ctx, "no such table", &sdk.Source{}); err == nil {
		return errors.Join(errors.New("a table that is not there was opened"), reader.Close())
	}
	for _, t := range trials {
		if err := runChecks(ctx, t.checks()); err != nil {
			return fmt.Errorf("table %s: %w", t.Name, err)
		}
	}
	var readings []*reading
	for _, t := range trials {
		readings = append(readings, t.open(ctx, method{}))
	}
	for i, r := range slices.Backward(readings) {
		if fault := trials[i].verify(r.finish(ctx)); fault != nil {
			err = cmp.Or(err, fmt.Errorf("table %s: with every table open: %w", trials[i].Name, fault))
		}
	}
	return err
}
