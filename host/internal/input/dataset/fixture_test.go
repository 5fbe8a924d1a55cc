package dataset_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A site is a folder, seen either on disk or through a store.
type site struct {
	*registry.Registry
	t         *testing.T
	dir, root string
}

// onEachSite runs a test on files that are written afresh for each way to reach them.
func onEachSite(t *testing.T, files map[string]string, test func(*testing.T, *site)) {
	for _, name := range []string{"disk", "store"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, files)
			if name == "store" {
				s.root = "test://bucket/"
			}
			test(t, s)
		})
	}
}

func newSite(t *testing.T, files map[string]string) *site {
	t.Setenv("PATH", "")
	s := &site{t: t, dir: t.TempDir()}
	s.root = s.dir + "/"
	s.Registry = registry.New(formats.Builtins(), sdk.Extension{Formats: []sdk.Format{typedFormat()}, Stores: []sdk.Store{folderStore(s.dir)}})
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

func (s *site) write(name, content string) {
	path := filepath.Join(s.dir, name)
	must(s.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)))
}

// open returns a dataset and its reader.
func (s *site) open(where string, options map[string]string) (*dataset.Dataset, *location.Opened, error) {
	d, err := dataset.Find(s.t.Context(), s.root+where, "", s)
	if err != nil {
		return nil, nil, err
	}
	d.CopyInto(func() (string, error) { return s.t.TempDir(), nil })
	opened, err := d.Open(s.t.Context(), dataset.Settings{Header: true, Options: options}, false)
	if err == nil {
		s.t.Cleanup(func() { must(s.t, opened.Close()) })
	}
	return d, opened, err
}

// read returns a table of the typed format as text, or the error.
func (s *site) read(where string, options map[string]string) string {
	_, opened, err := s.open(where, options)
	if err != nil {
		return err.Error()
	}
	return strings.Join(opened.Reader.Columns(), ",") + " " + readAll(s.t.Context(), opened.Reader)
}

// readAll puts spaces between rows, and writes a null as ~.
func readAll(ctx context.Context, reader sdk.Reader) string {
	var rows []string
	for b := (&sdk.Batch{}); ; b.Reset() {
		err := reader.Read(ctx, b)
		if len(b.Vectors) > 0 {
			b.FormatVectors(0)
		}
		cell := 0
		for i := range b.Rows {
			var cells []string
			for ; cell < int(b.Rows[i].End); cell++ {
				if cells = append(cells, string(b.Record(i).Field(len(cells)))); b.IsNull(cell) {
					cells[len(cells)-1] = "~"
				}
			}
			rows = append(rows, strings.Join(cells, ","))
		}
		if errors.Is(err, io.EOF) {
			return strings.Join(rows, " ")
		} else if err != nil {
			return err.Error()
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantPart(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %q in it", got, want)
	}
}

// folderStore serves a folder as test://bucket.
func folderStore(dir string) sdk.Store {
	const bucket = "test://bucket/"
	pathOf := func(url string) string { return filepath.Join(dir, strings.TrimPrefix(url, bucket)) }
	stat := func(_ context.Context, url string) (sdk.Object, error) {
		info, err := os.Stat(pathOf(url))
		if err != nil || info.IsDir() {
			return sdk.Object{}, fs.ErrNotExist
		}
		return location.Describe(url, info), nil
	}
	return sdk.Store{
		Name: "test", Schemes: []string{"test"}, Stat: stat,
		List: func(ctx context.Context, prefix string, visit func(sdk.Object) error) error {
			return fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
				if object, missing := stat(ctx, bucket+name); missing == nil && strings.HasPrefix(object.URL, prefix) {
					return visit(object)
				}
				return err
			})
		},
		Read: func(ctx context.Context, object sdk.Object, offset, length int64) (io.ReadCloser, error) {
			content, err := os.ReadFile(pathOf(object.URL))
			if now, _ := stat(ctx, object.URL); err != nil || now != object {
				return nil, errors.New("the object changed")
			}
			return io.NopCloser(strings.NewReader(string(content[offset:][:length]))), nil
		},
	}
}

// typedFormat stands in for Parquet. A file is a JSON array of rows, of which the first has the
// names. A column whose first value is a number holds integers, and an object is a cell of JSON.
func typedFormat() sdk.Format {
	return sdk.Format{
		Name: "parquet", Extensions: []string{".parquet"}, Access: sdk.File, Ranges: true,
		Open: func(_ context.Context, src *sdk.Source) (_ sdk.Reader, err error) {
			var content []byte
			if src.Content != nil {
				content, err = io.ReadAll(src.Content)
			} else {
				content, err = os.ReadFile(src.Location)
			}
			var rows [][]any
			if err = errors.Join(err, json.Unmarshal(content, &rows)); err != nil {
				return nil, err
			}
			r := &typedReader{rows: rows[1:], schema: sdk.Schema{Declares: sdk.DeclaresNulls}}
			for i, name := range rows[0] {
				field, vector := sdk.Field{Kind: sdk.KindText, NotNull: true}, sdk.VectorType{Kind: sdk.KindText}
				if _, isNumber := rows[1][i].(float64); isNumber {
					field.Kind, vector.Kind = sdk.KindInteger, sdk.KindDecimal
				}
				r.names, r.wanted = append(r.names, name.(string)), append(r.wanted, i)
				r.schema.Fields, r.types = append(r.schema.Fields, field), append(r.types, vector)
			}
			return r, nil
		},
	}
}

type typedReader struct {
	names   []string
	schema  sdk.Schema
	types   []sdk.VectorType
	rows    [][]any
	wanted  []int
	vectors bool
}

func (r *typedReader) Columns() []string             { return r.names }
func (r *typedReader) Schema() *sdk.Schema           { return &r.schema }
func (r *typedReader) VectorTypes() []sdk.VectorType { return r.types }
func (r *typedReader) Vectorize()                    { r.vectors = true }
func (r *typedReader) Version() string               { return "1" }
func (r *typedReader) Close() error                  { return nil }

func (r *typedReader) Project(columns []int) error {
	r.wanted = slices.Clone(columns)
	return nil
}

func (r *typedReader) Select(rows []int64) error {
	for i, row := range rows {
		r.rows[i] = r.rows[row]
	}
	r.rows = r.rows[:len(rows)]
	return nil
}

func (r *typedReader) Read(_ context.Context, b *sdk.Batch) error {
	var types []sdk.VectorType
	for _, column := range r.wanted {
		types = append(types, r.types[column])
	}
	vectors := b.StartVectors(types)
	for i, row := range r.rows {
		for slot, column := range r.wanted {
			switch v := &vectors[slot]; value := row[column].(type) {
			case float64:
				v.Ints = append(v.Ints, int64(value))
			case string:
				v.Strings.Append([]byte(value))
			case nil:
				v.Strings.Append(nil)
				v.SetNull(i)
			default:
				nested, _ := json.Marshal(value)
				v.Strings.Append(nested)
			}
		}
		if len(vectors) == 0 {
			b.Rows = append(b.Rows, sdk.Row{Width: uint32(len(r.names))})
		}
	}
	if !r.vectors && len(vectors) > 0 {
		b.FormatVectors(len(r.names))
	}
	return io.EOF
}
