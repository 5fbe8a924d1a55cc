package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func sample(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	plugintest.Must(t, err)
	return content
}

func TestFilesOfOtherWriters(t *testing.T) {
	want, err := csv.NewReader(bytes.NewReader(sample(t, "types.csv"))).ReadAll()
	plugintest.Must(t, err)
	cases := []sdktest.FormatCase{
		{
			Name: "int96", Input: sample(t, "int96.parquet"), Source: sdk.Source{Options: map[string]string{"null": "NULL"}},
			Columns: []string{"local"}, Want: [][]string{{"1969-12-31 23:59:59.999"}, {"NULL"}, {"2024-01-02 00:00:00"}},
		},
		{Name: "nested", Input: sample(t, "nested.parquet"), Columns: []string{"id", "tags", "place", "amount"},
			Want: [][]string{{"1", "[1,2]", `{"x":1,"y":{"z":2}}`, "5"}}},
		{Name: "text", Input: sample(t, "types.csv"), WantErr: "not a Parquet file"},
		{Name: "empty", WantErr: "not a Parquet file"},
		{Name: "cut short", Input: sample(t, "types-none.parquet")[:1000], WantErr: "cut short"},
	}
	for _, name := range []string{"none", "snappy", "gzip", "brotli", "lz4", "zstd", "duckdb"} {
		cases = append(cases, sdktest.FormatCase{Name: name, Input: sample(t, "types-"+name+".parquet"), Columns: want[0], Want: want[1:]})
	}
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), cases...))
}

// The columns' pages end at different rows, and their runs of nulls cross pages and row groups.
func TestManyPagesAndRowGroups(t *testing.T) {
	type record struct {
		ID     int64   `parquet:"id,delta"`
		Amount *int32  `parquet:"amount"`
		Kind   *string `parquet:"kind,dict"`
		Code   string  `parquet:"code,dict"`
		Note   *string `parquet:"note,plain"`
	}
	random := rand.New(rand.NewPCG(3, 4))
	var records []record
	var want [][]string
	for i := range 9000 {
		r := record{ID: int64(i) * 7919, Code: fmt.Sprint("code ", random.IntN(5000))}
		row := []string{strconv.Itoa(i * 7919), "", "", r.Code, ""}
		if random.IntN(4) > 0 {
			r.Amount = new(int32(random.Uint32()))
			row[1] = strconv.Itoa(int(*r.Amount))
		}
		if i/1500%2 == 0 {
			row[2] = strings.Repeat("k", 1+random.IntN(40))
			r.Kind = &row[2]
		}
		if random.IntN(3) == 0 {
			row[4] = strings.Repeat("n", random.IntN(300))
			r.Note = &row[4]
		}
		records, want = append(records, r), append(want, row)
	}
	for version, pageBytes := range map[int]int{1: 1 << 20, 2: 2000} {
		var file bytes.Buffer
		plugintest.Must(t, parquet.Write(&file, records,
			parquet.DataPageVersion(version), parquet.PageBufferSize(pageBytes), parquet.MaxRowsPerRowGroup(4001), parquet.Compression(&parquet.Snappy)))
		plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), sdktest.FormatCase{
			Input: file.Bytes(), Columns: []string{"id", "amount", "kind", "code", "note"}, Want: want,
		}))
	}
}
