package job

import "testing"

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"256MB": 256 << 20, "1.5 gib": 3 << 29, "4G": 4 << 30, "100": 100, "": 0, "-1MB": 0, "0": 0, "2XB": 0, "9999999999T": 0} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q is %d, %v; want %d", text, got, err, want)
		}
	}
}
