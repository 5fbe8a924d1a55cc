package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// Find lists the files of a folder, a prefix or a pattern. It returns nil for any other location.
// The format is empty to go by the files' names.
func Find(ctx context.Context, where, format string, resolver Resolver) (_ *Dataset, err error) {
	d := &Dataset{ctx: ctx}
	if d.how.Store, err = resolver.StoreFor(ctx, where); err != nil {
		return nil, err
	}
	found, err := list(ctx, where, d.how.Store)
	if err != nil || found == nil {
		return nil, err
	}
	d.Root, d.Base = found.root, found.root
	if err := d.choose(found); err != nil {
		return nil, err
	}
	return d, d.setFormat(ctx, format, resolver)
}

// list returns nil unless a location is a folder or a pattern.
func list(ctx context.Context, where string, store *sdk.Store) (*listing, error) {
	if store != nil {
		return listInStore(ctx, where, store)
	}
	switch info, err := os.Stat(where); {
	case where == "-":
	case err == nil && info.IsDir():
		return walk(ctx, asFolder(where), nil)
	case err != nil && hasWildcard(where) && !strings.Contains(where, "://"):
		root, p, err := parsePattern(where, isFolder)
		if err != nil {
			return nil, err
		}
		return walk(ctx, root, p)
	}
	return nil, nil
}

func listInStore(ctx context.Context, url string, store *sdk.Store) (*listing, error) {
	missing := fs.ErrNotExist
	if !strings.HasSuffix(url, "/") {
		// Some writers mark a folder with an empty object of its name.
		object, err := store.Stat(ctx, url)
		if missing = err; err == nil && object.Size > 0 {
			return nil, nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	found, err := listPrefix(ctx, store, strings.TrimSuffix(url, "/")+"/", nil)
	switch {
	case err != nil || len(found.files) > 0:
		return found, err
	case missing == nil:
		return nil, nil
	case !hasWildcard(url):
		return nil, errors.New("there is no such object, and no prefix of that name")
	}
	root, p, err := parsePattern(url, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(root, "://") {
		return nil, errors.New("a pattern cannot span buckets")
	}
	return listPrefix(ctx, store, root, p)
}

// choose takes the table's files from a listing.
func (d *Dataset) choose(found *listing) error {
	switch lake := found.lake(); {
	case lake == nil:
	case found.pattern != nil:
		d.Notes = append(d.Notes, fmt.Sprintf("the pattern reads the loose files of %s table, which may hold deleted rows", lake.kind))
	case lake.kind != deltaLake:
		return fmt.Errorf("%s is %s table, which tieout cannot read: its loose files are not its rows", cmp.Or(lake.folder, "it"), lake.kind)
	case lake.folder != "":
		return fmt.Errorf("%s is %s table, which must be read by itself: its loose files are not its rows", lake.folder, lake.kind)
	default:
		d.Delta, d.Files = true, found.files
		return nil
	}
	for _, f := range found.files {
		if found.pattern.takes(f.Name) {
			f.Partition = hivePartition(f.Name)
			d.Files = append(d.Files, f)
		}
	}
	switch {
	case len(d.Files) > 0:
		return nil
	case found.pattern != nil:
		return errors.New("no file matches the pattern")
	}
	return errors.New("the folder holds no data file (names that start with . or _ are passed over)")
}

// setFormat takes the named format, or else the one that the files' names agree on.
func (d *Dataset) setFormat(ctx context.Context, name string, resolver Resolver) (err error) {
	switch {
	case d.Delta && cmp.Or(name, "parquet") != "parquet":
		return fmt.Errorf("it is %s table, whose format is parquet and not %s", deltaLake, name)
	case d.Delta:
		d.Format, _, err = resolver.FormatFor(ctx, ".parquet")
		d.Format.Options = append(slices.Clip(d.Format.Options), sdk.Option{Name: versionOption, Help: "the version of the Delta table to read"})
		return err
	case name == "":
		if name, err = d.commonFormat(ctx, resolver); err != nil {
			return err
		}
	}
	d.Format, err = resolver.Format(ctx, cmp.Or(name, "delimited"))
	return err
}

// commonFormat returns the name of the format that claims every file, or "" if none claims any.
func (d *Dataset) commonFormat(ctx context.Context, resolver Resolver) (string, error) {
	byExtension, counts := map[string]string{}, map[string]int{}
	names, commonest := make([]string, len(d.Files)), 0
	for i := range d.Files {
		f := &d.Files[i]
		extension := path.Ext(location.TrimCompression(f.Name))
		if _, known := byExtension[extension]; !known {
			format, _, err := resolver.FormatFor(ctx, extension)
			if err != nil {
				return "", f.wrap(err)
			}
			byExtension[extension] = format.Name
		}
		names[i] = byExtension[extension]
		if counts[names[i]]++; counts[names[i]] > counts[names[commonest]] {
			commonest = i
		}
	}
	odd := slices.IndexFunc(names, func(name string) bool { return name != names[commonest] })
	if odd < 0 {
		return names[0], nil
	}
	const unknown = "of no known format"
	return "", fmt.Errorf("the files must have one format, but %s is %s and %s is %s; a pattern such as *%s can choose among them",
		d.Files[odd].Name, cmp.Or(names[odd], unknown), d.Files[commonest].Name, cmp.Or(names[commonest], unknown), path.Ext(d.Files[commonest].Name))
}
