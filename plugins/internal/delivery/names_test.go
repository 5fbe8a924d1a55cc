package delivery_test

import (
	"slices"
	"testing"

	"github.com/tieout/tieout/plugins/internal/delivery"
)

func TestNamesAreDistinctAndFit(t *testing.T) {
	namer := delivery.Namer{MaxBytes: 7, Forbidden: "/"}
	got := namer.Names([]string{"a", "A", "a_2", "", "x/y\n", "x_y_", "ééééé", "éééééé"})
	want := []string{"a", "A_3", "a_2", "unnamed", "x_y__2", "x_y_", "ééé", "éé_2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
