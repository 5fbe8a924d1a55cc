package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
)

func readBytes(t testing.TB, folder string, content []byte) ([][]string, error) {
	path := filepath.Join(folder, "input.parquet")
	plugintest.Must(t, os.WriteFile(path, content, 0o600))
	return plugintest.Read(t.Context(), inputFormat(), path, nil)
}

func footerStart(content []byte) int {
	return len(content) - 8 - int(binary.LittleEndian.Uint32(content[len(content)-8:]))
}

func TestDamageNeverShortensAFile(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"types-zstd.parquet", "types-gzip.parquet", "nested.parquet"} {
		content := sample(t, name)
		whole, err := readBytes(t, folder, content)
		plugintest.Must(t, err)
		for at := 0; at < len(content); at += 3 {
			changed := slices.Clone(content)
			changed[at] ^= 1 << (at % 8)
			rows, err := readBytes(t, folder, changed)
			checksummed := name == "types-gzip.parquet" && at < footerStart(content)
			if err == nil && (len(rows) != len(whole) || checksummed && !reflect.DeepEqual(rows, whole)) {
				t.Errorf("%s with byte %d changed gave %q", name, at, rows)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, name := range []string{"types-none", "types-snappy", "types-zstd", "types-duckdb", "nested"} {
		f.Add(sample(f, name+".parquet"))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		rows, _ := readBytes(t, folder, content)
		for _, row := range rows {
			if len(row) != len(rows[0]) {
				t.Fatalf("a row has %d cells for %d columns", len(row), len(rows[0]))
			}
		}
	})
}

func framed(pages, footer []byte) []byte {
	return slices.Concat([]byte("PAR1"), pages, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte("PAR1"))
}

// onePage returns a file of one binary column and one page, which claims to unpack to size bytes.
func onePage(t *testing.T, codec format.CompressionCodec, encoding format.Encoding, rows, size int, body []byte) []byte {
	return samePages(t, 1, false, codec, encoding, rows, size, body)
}

// samePages is onePage for any number of columns. Its footer leaves the total of rows at 0.
func samePages(t *testing.T, columns int, optional bool, codec format.CompressionCodec, encoding format.Encoding, rows, size int, body []byte) []byte {
	header := format.PageHeader{Type: format.DataPage, UncompressedPageSize: int32(size), CompressedPageSize: int32(len(body))}
	header.DataPageHeader.V, header.DataPageHeader.Valid = format.DataPageHeader{NumValues: int32(rows), Encoding: encoding, DefinitionLevelEncoding: format.RLE}, true
	root, column := format.SchemaElement{Name: "schema"}, format.SchemaElement{Name: "value"}
	root.NumChildren.V, root.NumChildren.Valid = int32(columns), true
	column.Type.V, column.Type.Valid = format.ByteArray, true
	column.RepetitionType.V, column.RepetitionType.Valid = format.Optional, optional
	chunks := []format.ColumnChunk{{MetaData: format.ColumnMetaData{Codec: codec, DataPageOffset: 4}}}
	footer := format.FileMetaData{
		Schema:    append([]format.SchemaElement{root}, slices.Repeat([]format.SchemaElement{column}, columns)...),
		RowGroups: []format.RowGroup{{NumRows: int64(rows), Columns: slices.Repeat(chunks, columns)}},
	}
	encodedHeader, headerErr := thrift.Marshal(new(thrift.CompactProtocol), &header)
	encodedFooter, footerErr := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	plugintest.Must(t, errors.Join(headerErr, footerErr))
	return framed(append(encodedHeader, body...), encodedFooter)
}

func TestLimits(t *testing.T) {
	prefixes, err := parquet.DeltaBinaryPacked.EncodeInt32(nil, slices.Repeat([]int32{1 << 20}, 2000))
	plugintest.Must(t, err)
	overlong, err := parquet.Zstd.Encode(nil, make([]byte, 1<<20))
	plugintest.Must(t, err)
	const unknownStruct, listOfSchema, longList = 0xfc, 0x29, 0xfc
	for _, c := range []struct {
		want    string
		refused bool
		content []byte
	}{
		{"nested deeper than the limit", true, framed(nil, bytes.Repeat([]byte{unknownStruct}, 1<<20))},
		{"impossible list", false, framed(nil, binary.AppendUvarint([]byte{listOfSchema, longList}, 1<<30))},
		{"larger than the limit", true, onePage(t, format.Zstd, format.Plain, 1, maxPageBytes+1, overlong)},
		{"1000 times the file", true, onePage(t, format.Zstd, format.Plain, 1, maxPageBytes, overlong)},
		{"larger than the limit", true, onePage(t, format.Uncompressed, format.DeltaByteArray, 2000, len(prefixes), prefixes)},
		{"damaged", false, onePage(t, format.Zstd, format.Plain, 1, 100, overlong)},
		{"does not hold the values", false, onePage(t, format.Uncompressed, format.Plain, 2, 5, []byte("\x01\x00\x00\x00a"))},
	} {
		_, err := readBytes(t, t.TempDir(), c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, sdk.ErrRefused) != c.refused {
			t.Errorf("got %v, want %q with refusal %v", err, c.want, c.refused)
		}
	}
}
