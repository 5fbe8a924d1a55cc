package registry

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// FormatFor returns the format that claims a location's scheme or, on disk or in a store, its
// extension. Not finding one is an error where the location cannot be text.
func (r *Registry) FormatFor(ctx context.Context, path string) (format sdk.Format, found bool, err error) {
	if scheme := schemeOf(path); scheme != "" {
		owner, found, err := r.ownerOf(ctx, scheme)
		if !found && err == nil {
			err = fmt.Errorf("no format reads %s:// locations: no plugin for them is %s", scheme, places)
		}
		if err != nil || owner.store == nil {
			return owner.format, err == nil, err
		}
	}
	extension := strings.ToLower(filepath.Ext(location.TrimCompression(path)))
	if len(extension) <= len(".") {
		return format, false, nil
	}
	format, found, err = claimant(ctx, r, extension, formatsOf, func(f sdk.Format) bool { return slices.Contains(f.Extensions, extension) })
	if !found && err == nil {
		r.warnOfBroken(extension)
	}
	return format, found, err
}

// StoreFor returns the store that holds a location. It is nil for a path, and for a URL that no
// store claims, such as a database's.
func (r *Registry) StoreFor(ctx context.Context, path string) (*sdk.Store, error) {
	scheme := schemeOf(path)
	if scheme == "" {
		return nil, nil
	}
	owner, _, err := r.ownerOf(ctx, scheme)
	return owner.store, err
}

// A schemeOwner is a store or, if that is nil, a format.
type schemeOwner struct {
	schemes []string
	store   *sdk.Store
	format  sdk.Format
}

// ownerOf looks among formats and stores at once, so that only the plugin it needs is started.
func (r *Registry) ownerOf(ctx context.Context, scheme string) (_ schemeOwner, found bool, err error) {
	ownersOf := func(ext sdk.Extension) (owners []schemeOwner) {
		for _, format := range ext.Formats {
			owners = append(owners, schemeOwner{schemes: format.Schemes, format: format})
		}
		for i, store := range ext.Stores {
			owners = append(owners, schemeOwner{schemes: store.Schemes, store: &ext.Stores[i]})
		}
		return owners
	}
	return claimant(ctx, r, scheme+"://", ownersOf, func(owner schemeOwner) bool { return slices.Contains(owner.schemes, scheme) })
}

// claimant searches by an extension or scheme. Not finding a plugin that comes with tieout is an error.
func claimant[T any](ctx context.Context, r *Registry, label string, itemsOf func(sdk.Extension) []T, claims func(T) bool) (item T, found bool, err error) {
	shipped := shippedPlugin(label)
	item, found, err = search(ctx, r, cmp.Or(shipped, strings.Trim(label, ".:/")), itemsOf, claims)
	if !found && err == nil && shipped != "" {
		err = fmt.Errorf("reading %s needs the plugin %s%s, which is not %s", label, prefix, shipped, places)
	}
	return item, found, err
}

// shippedPlugin returns which of tieout's own plugins has an extension or a scheme, or "" if none does.
func shippedPlugin(label string) string {
	switch label {
	case ".parquet":
		return "parquet"
	case ".xlsx", ".xlsm":
		return "xlsx"
	case ".sqlite", ".sqlite3", ".db":
		return "sqlite"
	case ".ofx", ".qfx", ".sta", ".mt940", ".camt":
		return "bank"
	case "postgres://", "postgresql://":
		return "postgres"
	case "mysql://":
		return "mysql"
	case "s3://":
		return "s3"
	}
	return ""
}

// schemeOf returns a URL's scheme in lower case, or "" for a path. One letter is a drive.
func schemeOf(location string) string {
	scheme, _, found := strings.Cut(strings.ToLower(location), "://")
	if !found || len(scheme) < 2 || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return ""
	}
	return scheme
}
