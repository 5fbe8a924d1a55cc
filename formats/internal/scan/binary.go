package scan

import (
	"bytes"
	"errors"
	"fmt"
)

// CheckIsText fails, naming the cause, if a source starts like UTF-16 or a binary file.
func (h *Head) CheckIsText() error {
	start := h.Data[:min(len(h.Data), 1024)]
	var zeros [2]int
	controls := 0
	for i, c := range start {
		if c == 0 {
			zeros[i%2]++
		}
		if c < '\t' || c > '\r' && c < 0x1b {
			controls++
		}
	}
	for parity, order := range []string{"be", "le"} {
		if zeros[parity] >= 2 && zeros[parity] > len(start)/4 && zeros[1-parity] <= len(start)/32 {
			return fmt.Errorf("the input looks like UTF-16 with no byte order mark; try --encoding utf-16%s", order)
		}
	}
	if controls == 0 {
		return nil
	}
	for _, kind := range [][2]string{
		{"PK\x03\x04", "a zip archive or a workbook; unpack it, or try --input-format xlsx"},
		{"PAR1", "a Parquet file; try --input-format parquet"},
		{"SQLite format 3\x00", "a SQLite database; try --input-format sqlite"},
		{"\xd0\xcf\x11\xe0", "an old Excel workbook; save it as .xlsx or CSV"},
		{"BZh", "compressed with bzip2; unpack it first"},
		{"\xfd7zXZ", "compressed with xz; unpack it first"},
	} {
		if bytes.HasPrefix(start, []byte(kind[0])) {
			return errors.New("the input is not text but " + kind[1])
		}
	}
	if zeros[0]+zeros[1] > 0 && controls >= 4 && controls > len(start)/16 {
		return errors.New("the input is binary data, not text; name its format with --input-format, or its encoding with --encoding")
	}
	return nil
}
