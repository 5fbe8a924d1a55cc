package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/tieout/tieout/plugins/internal/plugintest"
)

type posting struct {
	ID     int64    `parquet:"id"`
	Group  *string  `parquet:"group,dict"`
	Day    int32    `parquet:"day,date,dict"`
	Amount int64    `parquet:"amount,decimal(4:18)"`
	Price  float64  `parquet:"price"`
	Rate   *float64 `parquet:"rate"`
	Note   *string  `parquet:"note,plain"`
}

// randomDouble favours short decimals, but has every length and size, and both zeros.
func randomDouble(random *rand.Rand) float64 {
	digits := float64(int64(random.Uint64()) >> random.IntN(64))
	return []float64{digits / math.Pow10(random.IntN(25)), math.Round(digits/1e12) / 100, random.NormFloat64() * 1e30, math.Copysign(0, digits)}[random.IntN(4)]
}

func randomPosting(random *rand.Rand, id int) posting {
	p := posting{ID: int64(id), Day: random.Int32N(5) * 9000, Amount: int64(random.Uint64()) >> (4 + random.IntN(60)), Price: randomDouble(random)}
	if random.IntN(9) > 0 {
		p.Group, p.Rate = new(fmt.Sprint("g", random.IntN(7))), new(randomDouble(random))
	}
	if random.IntN(2) > 0 {
		p.Note = new(strings.Repeat("n", 1+random.IntN(3)))
	}
	return p
}

// writeTwins saves postings as Parquet, and as the CSV of that file's text.
func writeTwins(t *testing.T, path string, postings []posting, random *rand.Rand) {
	content := written(t, postings, parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(1<<(10+random.IntN(8))), parquet.MaxRowsPerRowGroup(500+random.Int64N(3000)))
	plugintest.Must(t, os.WriteFile(path+".parquet", content, 0o600))
	rows, err := plugintest.Read(t.Context(), inputFormat(), path+".parquet", nil)
	plugintest.Must(t, err)
	var text bytes.Buffer
	plugintest.Must(t, csv.NewWriter(&text).WriteAll(rows))
	plugintest.Must(t, os.WriteFile(path+".csv", text.Bytes(), 0o600))
}

// results returns a job's summary, or else its tables.
func results(t *testing.T, folder, job, format string) string {
	cmd := exec.CommandContext(t.Context(), "tieout", strings.Fields(strings.ReplaceAll(job, "FORMAT", format))...)
	cmd.Dir, cmd.Stderr = folder, t.Output()
	output, err := cmd.Output()
	plugintest.Must(t, err)
	if strings.HasPrefix(job, "compare") {
		return string(output)
	}
	tables, err := filepath.Glob(filepath.Join(folder, format, "*.csv"))
	plugintest.Must(t, err)
	output = nil
	for _, table := range tables {
		content, err := os.ReadFile(table)
		plugintest.Must(t, err)
		output = append(output, content...)
	}
	return string(output)
}

func TestVectorsGiveTheResultsOfText(t *testing.T) {
	for seed := range uint64(3) {
		random, folder := rand.New(rand.NewPCG(seed, 9)), t.TempDir()
		var left []posting
		for id := range 4000 {
			left = append(left, randomPosting(random, id))
		}
		right := slices.Clone(left)
		for range 200 {
			row := random.IntN(len(right))
			changed, other := &right[row], randomPosting(random, row+random.IntN(2)*random.IntN(9000))
			switch random.IntN(4) {
			case 0:
				changed.Rate = other.Rate
			case 1:
				changed.Note = other.Note
			case 2:
				changed.Price = -changed.Price
			default:
				*changed = other
			}
		}
		random.Shuffle(len(right), func(i, j int) { right[i], right[j] = right[j], right[i] })
		writeTwins(t, filepath.Join(folder, "left"), left, random)
		writeTwins(t, filepath.Join(folder, "right"), right, random)
		const summary = " --input-format FORMAT -H --format %.21g left.FORMAT right.FORMAT sum amount sum price mean id min price sstdev amount"
		for _, job := range []string{
			"compare -g group" + summary, "compare -g day,group" + summary, "compare" + summary,
			"diff left.FORMAT right.FORMAT --output-dir FORMAT --key id", "diff left.FORMAT right.FORMAT --output-dir FORMAT --key group,day,amount",
		} {
			if typed, text := results(t, folder, job, "parquet"), results(t, folder, job, "csv"); typed != text || text == "" {
				t.Fatalf("seed %d, %s: vectors gave\n%.2000s\nbut text gave\n%.2000s", seed, job, typed, text)
			}
		}
	}
}
