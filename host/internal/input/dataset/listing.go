package dataset

import (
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

// The kinds of table that are defined by their metadata, as messages name them.
const (
	deltaLake = "a Delta Lake"
	iceberg   = "an Iceberg"
	hudi      = "a Hudi"
)

// A listing is what lies below a root. It may hold files that are to be passed over.
type listing struct {
	root    string
	pattern *pattern // nil for a whole folder
	files   []file   // in the byte order of their names
	lakes   []lakeTable
}

// A lakeTable is a folder whose metadata, not its files, says what rows it has.
type lakeTable struct {
	kind   string
	folder string // below the root
}

// lake returns the outermost such table, if there is one. One that is also Delta can be read as that.
func (l *listing) lake() *lakeTable {
	if len(l.lakes) == 0 {
		return nil
	}
	first := slices.MinFunc(l.lakes, func(a, b lakeTable) int { return strings.Compare(a.folder+"\x00"+a.kind, b.folder+"\x00"+b.kind) })
	return &first
}

// noteLake records the table, if any, that a name is metadata of. A folder's name ends in a slash.
func (l *listing) noteLake(name string) {
	parts := strings.Split(name, "/")
	for i, part := range parts[:len(parts)-1] {
		kind := ""
		switch {
		case part == deltaLogFolder:
			kind = deltaLake
		case part == ".hoodie":
			kind = hudi
		case part == "metadata" && i == len(parts)-2 && strings.HasSuffix(location.TrimCompression(name), ".metadata.json"):
			kind = iceberg
		case !isHidden(part):
			continue
		default:
			return
		}
		if found := (lakeTable{kind, path.Join(parts[:i]...)}); !slices.Contains(l.lakes, found) {
			l.lakes = append(l.lakes, found)
		}
		return
	}
}

func (l *listing) add(name string, object sdk.Object) {
	l.files = append(l.files, file{Name: name, Size: object.Size, Version: object.Version})
}

func (l *listing) sort() {
	slices.SortFunc(l.files, func(a, b file) int { return strings.Compare(a.Name, b.Name) })
}

// listPrefix lists the objects under a root that ends in a slash.
func listPrefix(ctx context.Context, store *sdk.Store, root string, p *pattern) (*listing, error) {
	l := &listing{root: root, pattern: p}
	err := store.List(ctx, root+p.prefix(), func(object sdk.Object) error {
		name, below := strings.CutPrefix(object.URL, root)
		if !below {
			return fmt.Errorf("store %s listed %s, which is not under %s", store.Name, object.URL, root)
		}
		// The other names stand for folders.
		if l.noteLake(name); name != "" && !strings.HasSuffix(name, "/") && !strings.HasSuffix(name, "_$folder$") {
			l.add(name, object)
		}
		return nil
	})
	l.sort()
	return l, err
}

// walk lists a local folder, following links. It enters no folder that could only be passed over.
func walk(ctx context.Context, root string, p *pattern) (*listing, error) {
	w := &walker{listing: listing{root: root, pattern: p}, everything: p == nil && isFolder(root+deltaLogFolder)}
	err := w.visit(ctx, "")
	w.sort()
	return &w.listing, err
}

type walker struct {
	listing
	everything bool // for a table whose log chooses the files
	ancestors  []fs.FileInfo
}

func (w *walker) visit(ctx context.Context, folder string) error {
	entries, err := os.ReadDir(w.root + folder + ".")
	if folder == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return inFolder(folder, err)
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.visitEntry(ctx, folder+entry.Name()); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visitEntry(ctx context.Context, name string) error {
	info, err := os.Stat(w.root + name)
	if err == nil && info.IsDir() {
		if w.noteLake(name + "/"); !w.everything && !w.pattern.enters(name) {
			return nil
		}
		if slices.ContainsFunc(w.ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
			return fmt.Errorf("%s: the link leads back to a folder that holds it", name)
		}
		w.ancestors = append(w.ancestors, info)
		defer func() { w.ancestors = w.ancestors[:len(w.ancestors)-1] }()
		return w.visit(ctx, name+"/")
	}
	switch w.noteLake(name); {
	case err == nil && info.Mode().IsRegular():
		w.add(name, location.Describe(name, info))
	case w.everything || !w.pattern.takes(name):
	case err != nil:
		return inFolder(name, err)
	default:
		return fmt.Errorf("%s: it is not a regular file", name)
	}
	return nil
}

// inFolder words a system error about a name below the root, which the caller names.
func inFolder(name string, err error) error {
	if name == "" {
		return location.WithoutPath(err)
	}
	return fmt.Errorf("%s: %w", name, location.WithoutPath(err))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// asFolder ends a path in a separator. It does not tidy it, since ".." after a link is not what it seems.
func asFolder(path string) string {
	if os.IsPathSeparator(path[len(path)-1]) {
		return path
	}
	return path + string(os.PathSeparator)
}
