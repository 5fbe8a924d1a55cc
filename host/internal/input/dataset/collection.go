package dataset

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// A Table is one file or subfolder of a collection.
type Table struct {
	Name, Location string
}

// Tables lists a folder or a prefix as a collection, sorted by name. found is false for any other location.
func Tables(ctx context.Context, where string, resolver Resolver) (tables []Table, found bool, err error) {
	store, err := resolver.StoreFor(ctx, where)
	if err != nil {
		return nil, false, err
	}
	top, err := listTop(ctx, where, store)
	if err != nil || top == nil {
		return nil, false, err
	}
	if lake := top.lake(); lake != nil && lake.folder == "" {
		return nil, false, fmt.Errorf("it is %s table, not a collection of tables", lake.kind)
	}
	entries := map[string]string{} // by table
	for _, f := range top.files {
		entry, _, isFolder := strings.Cut(f.Name, "/")
		if isHidden(entry) {
			continue
		}
		name := entry
		if isFolder {
			entry += "/"
		} else {
			name = tableName(ctx, entry, resolver)
		}
		if other, taken := entries[name]; !taken {
			entries[name], tables = entry, append(tables, Table{name, top.root + entry})
		} else if other != entry {
			return nil, false, fmt.Errorf("both %s and %s would be the table %q", other, entry, name)
		}
	}
	slices.SortFunc(tables, func(a, b Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, true, ctx.Err()
}

// listTop lists at least the first level of a folder. A subfolder's name ends in a slash.
func listTop(ctx context.Context, where string, store *sdk.Store) (*listing, error) {
	if store != nil {
		top, err := listInStore(ctx, where, store)
		if err == nil && top != nil && top.pattern != nil {
			err = errors.New("a collection cannot be a pattern")
		}
		return top, err
	}
	if !isFolder(where) {
		return nil, nil
	}
	top := &listing{root: asFolder(where)}
	entries, err := os.ReadDir(where)
	for _, entry := range entries {
		name := entry.Name()
		if isFolder(top.root + name) {
			name += "/"
		}
		top.noteLake(name)
		top.add(name, sdk.Object{})
	}
	metadata, _ := os.ReadDir(top.root + "metadata") // only Iceberg need have it
	for _, entry := range metadata {
		top.noteLake("metadata/" + entry.Name())
	}
	return top, location.WithoutPath(err)
}

// tableName drops the extensions of a file's compression and format.
func tableName(ctx context.Context, file string, resolver Resolver) string {
	name := location.TrimCompression(file)
	// A format whose plugin is missing is that one table's error, once it is read.
	if _, claimed, err := resolver.FormatFor(ctx, path.Ext(name)); claimed || err != nil {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
