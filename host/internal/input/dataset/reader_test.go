package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/sdk"
)

func grownFiles() map[string]string {
	return map[string]string{
		"day=1/a.parquet": `[["id","code"],[1,7],[2,8]]`,
		"day=2/b.parquet": `[["size","code","ID"],[5,"x",3],[6,null,4]]`,
	}
}

func TestTypedFilesKeepTheirNullsAndTypes(t *testing.T) {
	onEachSite(t, grownFiles(), func(t *testing.T, s *site) {
		const rows = "1,7,~,1 2,8,~,1 3,x,5,2 4,~,6,2"
		wantText(t, s.read("", nil), "id,code,size,day "+rows)
		d, opened, err := s.open("", nil)
		must(t, err)
		wantPart(t, d.Warnings(), `column "size" is null in day=1/a.parquet`)
		var got []string
		for i, field := range opened.Reader.(sdk.Describer).Schema().Fields {
			got = append(got, fmt.Sprint(field.Kind, field.NotNull, opened.Reader.(sdk.Vectorizer).VectorTypes()[i].Kind))
		}
		wantText(t, fmt.Sprint(got), fmt.Sprint([]any{
			sdk.KindInteger, true, sdk.KindDecimal, sdk.KindUnknown, true, sdk.KindText,
			sdk.KindInteger, false, sdk.KindDecimal, sdk.KindUnknown, false, sdk.KindText,
		}))
		opened.Reader.(sdk.Vectorizer).Vectorize()
		wantText(t, readAll(t.Context(), opened.Reader), rows)
	})
}

func TestRowsAreSelectedAcrossFiles(t *testing.T) {
	d, first, err := newSite(t, grownFiles()).open("", nil)
	must(t, err)
	must(t, first.Reader.(sdk.Projector).Project([]int{3}))
	first.Reader.(sdk.Vectorizer).Vectorize()
	wantText(t, readAll(t.Context(), first.Reader), "1 1 2 2")

	again, err := d.Open(t.Context(), dataset.Settings{}, false)
	must(t, err)
	must(t, again.Reader.(sdk.Projector).Project([]int{0, 2}))
	must(t, again.Reader.(sdk.Selector).Select([]int64{1, 2}))
	wantText(t, readAll(t.Context(), again.Reader), "2,~ 3,5")
	must(t, again.Close())
}

func TestANarrowFileInAWideTableComesInSmallBatches(t *testing.T) {
	const columns, rows = 3000, 500
	var names []string
	for i := range columns {
		names = append(names, fmt.Sprint("c", i))
	}
	_, opened, err := newSite(t, map[string]string{"a.csv": strings.Join(names, ",") + "\n", "b.csv": "c1\n" + strings.Repeat("x\n", rows)}).open("", nil)
	must(t, err)
	var b sdk.Batch
	if must(t, opened.Reader.Read(t.Context(), &b)); len(b.Rows) >= rows/2 {
		t.Errorf("a batch of %d rows", len(b.Rows))
	}
	if rest := strings.Count(readAll(t.Context(), opened.Reader), "~,x,~"); len(b.Rows)+rest != rows {
		t.Errorf("%d and %d rows", len(b.Rows), rest)
	}
}

func TestAFileThatChangesOrVanishesIsAnError(t *testing.T) {
	for _, header := range []string{"id,n", "n,id"} { // joined, and not
		for want, change := range map[string]func(*site){
			"changed":  func(s *site) { s.write("b.csv", header+"\n") },
			"vanished": func(s *site) { must(s.t, os.Remove(filepath.Join(s.dir, "b.csv"))) },
		} {
			onEachSite(t, map[string]string{"a.csv": "id,n\n1,1\n", "b.csv": header + "\n2,2\n"}, func(t *testing.T, s *site) {
				_, opened, err := s.open("", nil)
				must(t, err)
				s.write("c.csv", "new")
				must(t, opened.Bytes.Unchanged())
				change(s)
				wantPart(t, opened.Bytes.Unchanged(), "b.csv: the file "+want)
				if opened.Bytes.Seekable() {
					_, err := opened.Bytes.ReadAt(make([]byte, 99), 0)
					wantPart(t, err, "b.csv: ")
				} else {
					wantPart(t, readAll(t.Context(), opened.Reader), "b.csv: ")
				}
			})
		}
	}
}
