package number

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// layOut makes fields the first of two columns, with text between them that tempts an overrun.
func layOut(fields []string, spare int) (data []byte, cells []sdk.Span) {
	batch := sdk.Batch{Data: []byte(strings.Repeat("7", spare))}
	for _, field := range fields {
		batch.AppendString(field)
		batch.AppendString([]string{"7", ".", "-", "e5"}[len(field)%4])
	}
	return append(make([]byte, 0, len(batch.Data)+spare), batch.Data...), batch.Cells
}

// checkColumn holds the column parser, and both of its first passes, to what Field gives.
func checkColumn(t *testing.T, p Parser, fields []string, spare int) {
	t.Helper()
	data, cells := layOut(fields, spare)
	var got sdk.Numbers
	stop, stopErr := p.Column(&got, data, cells, 2, len(fields))
	portable := make([]sdk.Packed, len(fields))
	packShortPortable(portable, data[:cap(data)], cells, 2, p.Point)
	for row, field := range fields {
		want, err := p.Field([]byte(field))
		missing := p.SkipMissing && sdk.IsMissing([]byte(field))
		if err != nil && !missing {
			if stop != row || !errors.Is(stopErr, err) || got.Len() != row || portable[row] != unread {
				t.Fatalf("%q: stopped at %d with %v, want %d with %v", field, stop, stopErr, row, err)
			}
			return
		}
		if row == stop {
			t.Fatalf("%q: %v", field, stopErr)
		}
		if x, ok := got.At(row); ok == missing || ok && x != want {
			t.Fatalf("%q: got %v, %t, want %v", field, x, ok, want)
		}
		digits, exp, ok := scanLong(data[:cap(data)], cells[2*row], p.Point)
		twinDigits, twinExp, twinOK := scanDecimal(append(make([]byte, 0, len(field)+wordSize), field...), p.Point)
		if ok && (!twinOK || digits != twinDigits || exp != twinExp) || twinOK && !ok && spare > 0 {
			t.Fatalf("%q: native %de%d, portable %de%d", field, digits, exp, twinDigits, twinExp)
		}
		if portable[row] != unread && portable[row] != got.Packed[row] {
			t.Fatalf("%q: portable %#x, native %#x", field, portable[row], got.Packed[row])
		}
	}
	if stop != len(fields) || stopErr != nil {
		t.Fatalf("stopped at %d of %d with %v", stop, len(fields), stopErr)
	}
}

func randomField(r *rand.Rand, point byte) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	digits := func() string {
		text := make([]byte, r.IntN(1+r.IntN(22)))
		for i, limit := 0, 1+r.IntN(3)*9/2; i < len(text); i++ {
			text[i] = byte('0' + r.IntN(limit))
		}
		return string(text)
	}
	field := pick("", "", "", "-", "-", "+") + digits() + pick("", string(point)+digits())
	switch r.IntN(24) {
	case 0, 1, 2:
		return field + pick("e", "E") + pick("", "-", "+") + pick("0", "5", "17", "030", "308", "4920", "")
	case 3:
		at := r.IntN(len(field) + 1)
		return field[:at] + pick(".", ",", "-", " ", "/", ":", "\x00", "\xb0", "\xff", "e") + field[at:]
	case 4:
		return pick("NA", "n/a", "NaN", "-nan", "inf", "0x1p3", "9223372036854775807", "18446744073709551616", strings.Repeat("0", 256)+"12")
	}
	return field
}

func TestColumnAgreesWithField(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60000 {
		p := Parser{Point: ".,"[r.IntN(2)], SkipMissing: r.IntN(2) == 0}
		fields := make([]string, r.IntN(11))
		for i := range fields {
			fields[i] = randomField(r, p.Point)
		}
		checkColumn(t, p, fields, r.IntN(2)*64)
	}
}

func TestPlainDecimalsNeedNoSecondPass(t *testing.T) {
	fields := []string{"0", "-1.5", "12345678", ".5", "5.", "-0.01", "007", "99999.99"}
	data, cells := layOut(fields, 16)
	if packed := make([]sdk.Packed, len(fields)); !packShort(packed, data[:cap(data)], cells, 2, '.') {
		t.Errorf("left some unread: %x", packed)
	}
}

func FuzzColumn(f *testing.F) {
	for _, seed := range []string{"1.5", "-0", "1..2", "-", "1e-4940", "123456789012345.6", "nan(0x1f)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, field string) {
		checkColumn(t, Parser{Point: '.'}, []string{"1", "2", field, "3", field}, 64)
	})
}

func TestRunOn(t *testing.T) {
	long := strings.Repeat("0", 512)
	for _, c := range []struct {
		field, rest string
		want        error
	}{
		{"1", "e5", nil}, {"1", "e99999", float80.ErrRange},
		{long, "e5", float80.ErrSyntax}, {long[1:], "e5", nil}, {long, "ex", nil},
	} {
		if err := (Parser{Point: '.'}).CheckRunOn([]byte(c.field+c.rest), len(c.field)); !errors.Is(err, c.want) {
			t.Errorf("%d bytes before %q: got %v, want %v", len(c.field), c.rest, err, c.want)
		}
	}
}
