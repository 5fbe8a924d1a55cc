package main

import (
	"strings"
	"testing"
)

func TestCustomFormats(t *testing.T) {
	for code, want := range map[string]numberKind{
		"#,##0.00 EUR": 0, "#,##0.00 DM": 0, "CHF #,##0": 0, "0.00 USD;-0.00 USD": 0, "General SEK": 0, "0.00E+00": 0,
		`0 "days"`: 0, `[Red]\d0`: 0, "[$MMK] 0": 0, "# ?/? h": 0, "@": 0, "": 0,
		"d-mmm-yy": hasDate, "mm": hasDate, "[$-F800]dddd, mmmm dd, yyyy": hasDate, "yyyy-mm-dd 00:00": hasDate, "dd.mm.yyyy;@": hasDate,
		"h:mm AM/PM": hasTime, "mm:ss.000": hasTime, "yyyy-mm-dd hh:mm:ss,00": hasDate | hasTime,
		"[h]:mm:ss": elapsed, "[ss].00": elapsed,
	} {
		if got := customKind(code); got != want {
			t.Errorf("%q is of kind %d, want %d", code, got, want)
		}
	}
}

func TestISOCells(t *testing.T) {
	for _, c := range []struct {
		text string
		kind numberKind
		want string
	}{
		{"2024-03-01T00:00:00.000Z", hasDate, "2024-03-01"},
		{"2024-03-01", 0, "2024-03-01"},
		{"2024-03-01", hasDate | hasTime, "2024-03-01 00:00:00"},
		{"2024-03-31T14:30", hasDate, "2024-03-31 14:30:00"},
		{"2024-04-02T09:15:29.99999979045242400", hasDate | hasTime, "2024-04-02 09:15:30"},
		{"2024-04-02T23:59:59.9999999", hasDate, "2024-04-03"},
		{"2024-04-02T01:00:00+02:00", hasDate | hasTime, "2024-04-01 23:00:00+00"},
		{"13:00:00.99999979", hasTime, "13:00:01"},
		{"T13:05", 0, "13:05:00"},
		{"1899-12-31T13:05:00", hasTime, "13:05:00"},
		{"PT36H30M", elapsed, "36:30:00"},
		{"soon", hasDate, "soon"},
	} {
		if got := appendISO(nil, c.text, c.kind, false); string(got) != c.want {
			t.Errorf("%s of kind %d gave %s, want %s", c.text, c.kind, got, c.want)
		}
	}
}

func TestWrappedStylesCountOnce(t *testing.T) {
	const styles = `<styleSheet><cellXfs><xf/>
		<mc:AlternateContent><mc:Choice><xf numFmtId="46"/></mc:Choice><mc:Fallback><xf numFmtId="4"/></mc:Fallback></mc:AlternateContent>
		<mc:AlternateContent><mc:Choice><xf numFmtId="4"/></mc:Choice></mc:AlternateContent>
		<xf numFmtId="14"><alignment/></xf></cellXfs></styleSheet>`
	rows := headerRow + `<row><c s="1"><v>1.5</v></c></row><row><c s="2"><v>2.5</v></c></row><row><c s="3"><v>45352</v></c></row>`
	got, err := readBytes(t, zipped(t, rows, nil, map[string]string{"styles.xml": styles}))
	var values []string
	for _, row := range got {
		values = append(values, row...)
	}
	if want := "value 1.5 2.5 2024-03-01"; err != nil || strings.Join(values, " ") != want {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}
