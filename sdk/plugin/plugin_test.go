//go:build unix

package plugin_test

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/plugin"
)

const (
	pageRows = 2500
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
		var digits [20]byte
		for row := range pageRows {
			b.Append(strconv.AppendInt(digits[:0], int64(first+row), 10))
			for range width - 1 {
				b.Cells = append(b.Cells, sdk.Span{Len: 10})
			}
			b.EndRow(0)
		}
		return nil
	}, nil
}

func counterPlugin() sdk.Extension {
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

func quiet(t testing.TB) context.Context {
	return hclog.WithContext(t.Context(), hclog.NewNullLogger())
}

func start(t testing.TB) sdk.Extension {
	process, err := plugin.Start(quiet(t), &plugin.Config{Path: newSite(t).install("plugins", "counter")})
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
	got, want := start(t), counterPlugin()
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

func TestAPluginThatHangsIsGivenUp(t *testing.T) {
	path := newSite(t).script("plugins", "slow", "echo warming up >&2; sleep 600")
	_, err := plugin.Start(quiet(t), &plugin.Config{Path: path, Timeout: 100 * time.Millisecond})
	if err == nil || !strings.Contains(err.Error(), "tieout-plugin-slow did not start: timeout") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(quiet(t), 50*time.Millisecond)
	defer cancel()
	if _, err := plugin.Start(ctx, &plugin.Config{Path: path, Timeout: time.Hour}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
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
