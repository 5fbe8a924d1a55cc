package plugin_test

import (
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"strconv"
	"testing"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

const (
	pageRows = 1000
	width    = 10
)

// counter makes pages of rows that hold their number and then some constant text.
type counter struct{ next, pages int }

func (*counter) Columns() []string                      { return nil }
func (*counter) Close() error                           { return nil }
func (*counter) Read(context.Context, *sdk.Batch) error { return errors.New("pages were not used") }

func (c *counter) NextPage(context.Context) (func(*sdk.Batch) error, error) {
	if c.next == c.pages {
		return nil, io.EOF
	}
	first := c.next * pageRows
	c.next++
	return func(b *sdk.Batch) error {
		b.AppendString("ten bytes.")
		b.Cells = b.Cells[:0]
		for row := range pageRows {
			b.AppendString(strconv.Itoa(first + row))
			for range width - 1 {
				b.Cells = append(b.Cells, sdk.Span{Len: 10})
			}
			b.EndRow(0)
		}
		return nil
	}, nil
}

func extension() sdk.Extension {
	options := []sdk.Option{{Name: "a", Help: "b", Default: "\xff", Required: true}, {Name: "c", Secret: true}, {Name: "d", Path: true}}
	return sdk.Extension{
		Name: "test", Version: "1.2",
		Formats: []sdk.Format{{
			Name: "counter", Help: "counts", Extensions: []string{".n"}, Schemes: []string{"n"},
			Access: sdk.Locator, Text: true, Options: options,
			Open: func(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
				pages, err := strconv.Atoi(src.Location)
				return &counter{pages: pages}, err
			},
		}},
		Sinks: []sdk.Sink{{Name: "drain", Help: "drains", Options: options}},
	}
}

func TestMain(m *testing.M) {
	if os.Getenv("TEST_ROLE") == "plugin" {
		plugin.Serve(extension())
	}
	m.Run()
}

func start(t testing.TB) sdk.Extension {
	ctx := hclog.WithContext(t.Context(), hclog.NewNullLogger())
	process, err := plugin.Start(ctx, &plugin.Config{Path: os.Args[0], Env: []string{"TEST_ROLE=plugin"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := process.Close(); err != nil {
			t.Error(err)
		}
	})
	return process.Extension()
}

// count reads pages and fails unless every row arrives, in order.
func count(ctx context.Context, format sdk.Format, pages int) (err error) {
	reader, err := format.Open(ctx, &sdk.Source{Location: strconv.Itoa(pages)})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	var b sdk.Batch
	for rows := 0; ; rows += len(b.Rows) {
		b.Reset()
		if err := reader.Read(ctx, &b); err == io.EOF && rows == pages*pageRows {
			return nil
		} else if err != nil {
			return err
		}
		if first := string(b.Record(0).Field(0)); first != strconv.Itoa(rows) {
			return errors.New("row " + first + " is out of order")
		}
	}
}

func TestEveryDeclarationCrosses(t *testing.T) {
	got, want := start(t), extension()
	got.Formats[0].Open, got.Sinks[0].Deliver, want.Formats[0].Open = nil, nil, nil
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSourcesShareAProcessAndKeepTheirOrder(t *testing.T) {
	format := start(t).Formats[0]
	// An open source that nobody reads must not hold up the others.
	idle, err := format.Open(t.Context(), &sdk.Source{Location: "1000"})
	if err != nil {
		t.Fatal(err)
	}
	var group errgroup.Group
	group.Go(func() error { return idle.Read(t.Context(), &sdk.Batch{}) })
	for range 2 {
		group.Go(func() error { return count(t.Context(), format, 100) })
	}
	if err := errors.Join(group.Wait(), idle.Close()); err != nil {
		t.Error(err)
	}
}

func BenchmarkRead(b *testing.B) {
	format := start(b).Formats[0]
	b.SetBytes(pageRows * width * 10)
	b.ResetTimer()
	if err := count(b.Context(), format, b.N); err != nil {
		b.Fatal(err)
	}
}
