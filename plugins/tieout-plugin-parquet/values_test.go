package main

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func written[T any](t testing.TB, records []T, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	plugintest.Must(t, parquet.Write(&file, records, options...))
	return file.Bytes()
}

func TestNestedValuesAreJSON(t *testing.T) {
	type line struct {
		Note  *string   `parquet:"note,dict"`
		Sizes []float64 `parquet:"sizes,list"`
	}
	type record struct {
		Lines  []line         `parquet:"lines,list"`
		Legacy []int32        `parquet:"legacy"`
		Stock  map[int32]bool `parquet:"stock"`
		Extra  *line          `parquet:"extra"`
	}
	var records []record
	var want [][]string
	for i := range 1500 {
		n := strconv.Itoa(i)
		records = append(records, record{}, record{
			Lines:  []line{{new("<é \"\\\n\x01\xff"), []float64{0.5, math.Inf(-1)}}, {}},
			Legacy: []int32{int32(i), -1}, Stock: map[int32]bool{int32(i): true}, Extra: &line{},
		})
		want = append(want, []string{"[]", "[]", "{}", "NULL"}, []string{
			`[{"note":"<é \"\\\n\u0001` + "\xff" + `","sizes":[0.5,"-inf"]},{"note":null,"sizes":[]}]`,
			"[" + n + ",-1]", `{"` + n + `":true}`, `{"note":null,"sizes":[]}`,
		})
	}
	for version := 1; version <= 2; version++ {
		plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), sdktest.FormatCase{
			Input:   written(t, records, parquet.DataPageVersion(version), parquet.PageBufferSize(500), parquet.MaxRowsPerRowGroup(1111)),
			Columns: []string{"lines", "legacy", "stock", "extra"}, Want: want, Null: "NULL",
		}))
	}
}

func TestSchemaAndNulls(t *testing.T) {
	type record struct {
		Amount int64   `parquet:"amount,decimal(2:12)"`
		Note   *string `parquet:"note"`
	}
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), sdktest.FormatCase{
		Input:   written(t, []record{{5, new("")}, {-120, nil}}),
		Columns: []string{"amount", "note"}, Want: [][]string{{"0.05", ""}, {"-1.20", "NULL"}}, Null: "NULL",
		Schema: &sdk.Schema{Declares: sdk.DeclaresNulls | sdk.DeclaresScale | sdk.DeclaresNullability, Fields: []sdk.Field{
			{Kind: sdk.KindDecimal, Declared: "DECIMAL(12,2)", Precision: 12, Scale: 2, NotNull: true}, {Kind: sdk.KindText, Declared: "STRING"},
		}},
	}))
}

func TestFloat16HasItsShortestDigits(t *testing.T) {
	text := func(bits uint16) string {
		return string(formatFloat16(nil, binary.LittleEndian.AppendUint16(nil, bits)))
	}
	for bits, want := range map[uint16]string{
		0x2e66: "0.1", 0x4248: "3.14", 0xbe00: "-1.5", 0x7bff: "65500", 1: "6e-08", 0x8000: "0", 0xfc00: "-inf", 0x7e00: "nan", 0x2400: "0.01563",
	} {
		if got := text(bits); got != want {
			t.Errorf("%#x is %s, want %s", bits, got, want)
		}
	}
	for bits := uint16(1); bits < 0x7c00; bits++ {
		x, err := strconv.ParseFloat(text(bits), 64)
		if miss := math.Abs(x - float16(bits)); err != nil || miss > x-float16(bits-1) || miss > float16(bits+1)-x {
			t.Fatalf("%s does not read back to %#x", text(bits), bits)
		}
	}
}

func TestRunsDecodeInAnySteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 31).Draw(t, "width")
		var values []int32
		for _, value := range rapid.SliceOfN(rapid.Int32Range(0, 1<<width-1), 1, 100).Draw(t, "values") {
			for range rapid.SampledFrom([]int{1, 1, 1, 2, 30}).Draw(t, "repeats") {
				values = append(values, value)
			}
		}
		encoded, err := (&rle.Encoding{BitWidth: width}).EncodeInt32(make([]byte, 0, 1<<14), values)
		for d := (rleDecoder{data: encoded, width: width}); len(values) > 0 && err == nil; {
			got, counter, ones := make([]uint32, rapid.IntRange(1, len(values)).Draw(t, "step")), d, 0
			err = d.read(got)
			for i := range got {
				if got[i] != uint32(values[i]) {
					t.Fatalf("got %v, want %v", got, values[:len(got)])
				} else if got[i] == 1 {
					ones++
				}
			}
			if counted, _ := counter.count(len(got), 1); counted != ones {
				t.Fatalf("counted %d ones in %v", counted, got)
			}
			values = values[len(got):]
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

type twoColumns struct {
	ID   int32  `parquet:"id"`
	Text string `parquet:"text,plain"`
}

func longTexts(t *testing.T) []byte {
	records := make([]twoColumns, 1000)
	for i := range records {
		records[i] = twoColumns{int32(i), strings.Repeat("x", 1000)}
	}
	return written(t, records, parquet.MaxRowsPerRowGroup(100))
}

func drain(t *testing.T, reader sdk.Reader) (err error) {
	defer func() { plugintest.Must(t, reader.Close()) }()
	for err == nil {
		err = reader.Read(t.Context(), &sdk.Batch{})
	}
	return err
}

type countingReader struct {
	io.ReaderAt
	bytes atomic.Int64
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ReaderAt.ReadAt(p, offset)
}

func TestOnlyWantedColumnsAreFetched(t *testing.T) {
	file := longTexts(t)
	content := &countingReader{ReaderAt: bytes.NewReader(file)}
	reader, err := inputFormat().Open(t.Context(), &sdk.Source{Content: io.NewSectionReader(content, 0, int64(len(file)))})
	plugintest.Must(t, err)
	plugintest.Must(t, reader.(sdk.Projector).Project([]int{0}))
	if err := drain(t, reader); err != io.EOF || content.bytes.Load() > int64(len(file)-1000*1000) {
		t.Errorf("fetched %d bytes of %d: %v", content.bytes.Load(), len(file), err)
	}
}

func TestAChangedFileIsNoticed(t *testing.T) {
	source := &sdk.Source{Location: filepath.Join(t.TempDir(), "a.parquet")}
	plugintest.Must(t, os.WriteFile(source.Location, longTexts(t), 0o600))
	first, err := inputFormat().Open(t.Context(), source)
	plugintest.Must(t, err)
	plugintest.Must(t, os.Chtimes(source.Location, time.Time{}, time.Unix(1, 0)))
	second, err := inputFormat().Open(t.Context(), source)
	plugintest.Must(t, err)
	if first.(sdk.Selector).Version() == second.(sdk.Selector).Version() {
		t.Error("the version stayed the same")
	}
	if during, after := drain(t, first), drain(t, second); !strings.Contains(during.Error(), "changed") || after != io.EOF {
		t.Errorf("got %v and then %v", during, after)
	}
}

func TestWideFilesOfNullsAreRead(t *testing.T) {
	const columns, rows = 40, 1 << 20
	nulls := binary.AppendUvarint(nil, rows<<1)
	body := append(binary.LittleEndian.AppendUint32(nil, uint32(len(nulls)+1)), append(nulls, 0)...)
	file := samePages(t, columns, true, format.Uncompressed, format.Plain, rows, len(body), body)
	reader, err := inputFormat().Open(t.Context(), &sdk.Source{Content: io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))})
	plugintest.Must(t, err)
	var b sdk.Batch
	if err := reader.Read(t.Context(), &b); err != nil || b.Len() == 0 || !b.IsNull(columns-1) {
		t.Errorf("got %d rows and %v", b.Len(), err)
	}
}

func TestAFooterMayLeaveItsTotalAtZero(t *testing.T) {
	rows, err := readBytes(t, t.TempDir(), onePage(t, format.Uncompressed, format.Plain, 1, 5, []byte("\x01\x00\x00\x00a")))
	if err != nil || len(rows) != 2 || rows[1][0] != `\x61` {
		t.Errorf("got %q, %v", rows, err)
	}
}
