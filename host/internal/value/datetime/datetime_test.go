package datetime

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAgreesWithPackageTime(t *testing.T) {
	const picture, reference = "DDDD D MMM YYYY h:mm:ss.SSS AM", "Monday 2 Jan 2006 3:04:05.000 PM"
	layout, _ := Compile(picture)
	format, _ := CompileFormat(picture)
	rapid.Check(t, func(t *rapid.T) {
		want := time.UnixMilli(rapid.Int64Range(-62135596800e3, 253402300799e3).Draw(t, "millis")).UTC()
		got, ok := layout.Read([]byte(want.Format(reference)))
		again, _ := ParseISO(got.Append(nil))
		if !ok || !got.Civil().Equal(want) || again != got || string(format.Append(nil, got)) != want.Format(reference) ||
			string(got.Append(nil)) != want.Format("2006-01-02 15:04:05.999") || string(got.Date().Append(nil)) != want.Format(time.DateOnly) {
			t.Fatalf("%v reads as %v, %v", want, got, ok)
		}
	})
}

func TestWallClocksLeadBackToTheirInstants(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"} {
		zone, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		first := map[string]time.Time{}
		for at := time.Date(2011, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2013; at = at.Add(30 * time.Minute) {
			wall := at.In(zone).Format(time.DateTime)
			if first[wall].IsZero() {
				first[wall] = at
			}
			read, _ := ParseISO([]byte(wall))
			if got, ok := read.In(zone); !ok || !got.UTC().Civil().Equal(first[wall]) {
				t.Fatalf("%s in %s is %v, %v; want %v", wall, name, got, ok, first[wall])
			}
		}
	}
}

func TestFormat(t *testing.T) {
	at, _ := ParseISO([]byte("2024-03-05T14:07:09.25-05:30"))
	for layout, want := range map[string]string{
		"YYYY-MM": "2024-03", "%m/%d/%y": "03/05/24", "%-d %B, day %j": "5 March, day 065", "hh:mm:ss.fff Z": "14:07:09.250 -05:30",
		"%I%p %% %f": "02PM % 250000", "iso": "2024-03-05", "MMMM": "March",
	} {
		if f, err := CompileFormat(layout); err != nil || string(f.Append(nil, at)) != want {
			t.Errorf("%s gives %s, %v; want %s", layout, f.Append(nil, at), err, want)
		}
	}
}

func TestAddDays(t *testing.T) {
	day := NewDate(2024, time.February, 28)
	for n, want := range map[int64]string{1: "2024-02-29", -59: "2023-12-31", 2913115: "9999-12-31", 2913116: "", -738944: "", 1 << 62: ""} {
		if got, ok := day.AddDays(n); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%d days later is %v, %v", n, got, ok)
		}
	}
}

func TestFitting(t *testing.T) {
	for cells, want := range map[string][]string{
		"2024-03-01|": {ISO}, "01/03/2024|13/03/2024": {"DD/MM/YYYY"}, "01/03/2024": {"DD/MM/YYYY", "MM/DD/YYYY"},
		"20240301": {Common()[CommonCompact].Name()}, "45352": nil, "": nil,
	} {
		if got := Fitting(strings.Split(cells, "|")); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
}

func FuzzLayout(f *testing.F) {
	f.Add("%d %b %Y %H:%M:%S.%f%z", "2 Jan 2024 10:00:00.5+01:00")
	f.Add("YYYYMMDDhhmmss", "20240229235959")
	f.Add("%", "2024-02-30")
	f.Add("serial", "45352,25")
	f.Fuzz(func(t *testing.T, layout, cell string) {
		if want, err := time.Parse(time.DateOnly, cell); err == nil {
			if got, ok := ParseISO([]byte(cell)); !ok || !got.Civil().Equal(want) {
				t.Errorf("%q reads as %v, %v", cell, got, ok)
			}
		}
		l, err := Compile(layout)
		if err != nil {
			return
		}
		at, ok := l.Read([]byte(cell))
		if format, err := CompileFormat(layout); err == nil {
			format.Append(nil, at)
		}
		if year := at.UTC().Civil().Year(); ok && year >= 0 && year <= 9999 {
			if again, _ := ParseISO(at.Append(nil)); !again.Equal(at) {
				t.Errorf("%v reads back as %v", at, again)
			}
		}
	})
}
