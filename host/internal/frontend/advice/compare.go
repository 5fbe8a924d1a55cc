// Package advice explains why compare, which is strict, could not read a file, in terms of its flags.
package advice

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	useDelimited  = "--input-format delimited reads such files"
)

// ForCompare names the likely cause of an error in an input, and the fix, or returns nothing.
func ForCompare(in *table.Input, err error) string {
	t := failure{in: in, head: string(in.Head()), strict: !in.Pad}
	errors.As(err, &t.place)
	errors.As(err, &t.name)
	errors.As(err, &t.short)
	errors.As(err, &t.number)
	if t.place == nil && t.name == nil || errors.Is(err, sdk.ErrRefused) {
		return ""
	}
	if !t.strict {
		return cmp.Or(t.headerAsData(), t.numberSpelling())
	}
	t.lines = strings.Split(strings.ReplaceAll(t.head, "\r\n", "\n"), "\n")
	return cmp.Or(t.otherFormat(), t.encoding(), t.lineEndings(), t.blankLine(), t.comment(), t.layout(),
		t.misspeltName(), t.headerAsData(), t.numberSpelling(), t.quoting())
}

// A failure is an error and what is known of the input around it. Each method looks for one cause.
type failure struct {
	in     *table.Input
	strict bool
	head   string
	lines  []string // of head

	place  *sdk.InputError
	name   *summary.UnknownNameError
	short  *summary.ShortRecordError
	number *summary.NumberError
}

func (t *failure) inFirstRecord() bool { return t.place != nil && t.place.Record <= 1 }

// syntax reports an error from the format itself.
func (t *failure) syntax() bool { return t.place != nil && t.place.Byte > 0 }

func (t *failure) otherFormat() string {
	extension := strings.ToLower(filepath.Ext(location.TrimCompression(t.in.Location)))
	for _, other := range [][3]string{
		{"parquet", ".parquet", "PAR1"},
		{"xlsx", ".xlsx", "PK\x03\x04"},
		{"sqlite", ".sqlite", "SQLite format 3\x00"},
		{"jsonl", ".jsonl", `{"`},
	} {
		if extension == other[1] || strings.HasPrefix(t.head, other[2]) {
			return fmt.Sprintf("this looks like a %s file, and compare never infers a format: add --input-format %[1]s, or --left-format or --right-format for one side", other[0])
		}
	}
	if strings.HasPrefix(t.head, "\x1f\x8b") || strings.HasPrefix(t.head, "\x28\xb5\x2f\xfd") {
		return "the input is compressed, but its name does not end in .gz or .zst; " + useDelimited
	}
	return ""
}

func (t *failure) encoding() string {
	if strings.HasPrefix(t.head, "\xff\xfe") || strings.HasPrefix(t.head, "\xfe\xff") {
		return "the file is UTF-16, by its byte order mark (BOM); " + useDelimited
	}
	firstName := t.name != nil && len(t.name.Header) > 0 && t.name.Header[0] == byteOrderMark+t.name.Name
	firstField := t.number != nil && strings.HasPrefix(t.number.Text, byteOrderMark)
	if firstName || firstField || t.inFirstRecord() && strings.HasPrefix(t.head, byteOrderMark+`"`) {
		return "the file starts with a byte order mark (BOM), which is read as part of the first field; " + useDelimited
	}
	return ""
}

func (t *failure) lineEndings() string {
	if strings.Contains(t.head, "\r") && !strings.Contains(t.head, "\n") {
		return "the lines end in CR alone; " + useDelimited
	}
	if t.in.Format.Name == "text" && (t.number != nil && strings.HasSuffix(t.number.Text, "\r") && !t.number.Blank ||
		t.name != nil && slices.Contains(t.name.Header, t.name.Name+"\r")) {
		return "the lines end in CRLF, and text records keep the CR; " + useDelimited
	}
	return ""
}

func (t *failure) blankLine() string {
	if t.short != nil && t.short.Blank || t.number != nil && t.number.Blank {
		return "that is a blank line, which counts as a record: remove it; " + useDelimited
	}
	return ""
}

func (t *failure) comment() string {
	if t.place == nil || t.in.Format.Name != "text" || t.in.Options["skip-comments"] == "true" {
		return ""
	}
	if line := t.place.RecordLine; 0 < line && line <= int64(len(t.lines)) && strings.HasPrefix(t.lines[line-1], "#") {
		return "if that line is a comment, add -C"
	}
	return ""
}

// layout looks for another separator, and for lines above the header.
func (t *failure) layout() string {
	const separators = ",;\t|"
	inUse := ","
	if separator, ok := summary.TextSeparator(t.in); ok {
		inUse = string(separator)
	} else if t.in.Format.Name == "text" {
		inUse = " \t"
	}
	first := strings.TrimPrefix(t.lines[0], byteOrderMark)
	titled := "a title row or a blank line seems to stand above the header: remove it; " + useDelimited
	if strings.HasPrefix(first, "sep=") {
		return "the first line is a sep= line, not data: remove it; " + useDelimited
	}
	for _, line := range t.lines[1:] {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators+`"`, r) })
		if t.name != nil && slices.Contains(fields, t.name.Name) {
			return titled
		}
	}
	if strings.ContainsAny(first, inUse) {
		return ""
	}
	commonest := slices.MaxFunc(strings.Split(separators, ""), func(a, b string) int {
		return cmp.Compare(strings.Count(first, a), strings.Count(first, b))
	})
	if strings.Contains(first, commonest) {
		return t.otherSeparator(commonest)
	}
	if t.inFirstRecord() && strings.ContainsAny(t.head, inUse) && t.number == nil {
		return titled
	}
	if inUse == "\t" && !strings.Contains(t.head, inUse) && strings.Contains(strings.TrimSpace(first), " ") {
		return "if the fields are separated by spaces, add -W"
	}
	return ""
}

func (t *failure) otherSeparator(separator string) string {
	switch separator {
	case ",":
		return "the fields seem to be separated by commas: add --csv"
	case "\t":
		return "the fields seem to be separated by tabs: leave out --csv and -t; " + useDelimited + " too"
	}
	name := map[string]string{";": "semicolons", "|": "pipes"}[separator]
	return fmt.Sprintf("the fields seem to be separated by %s: use -t '%s' without --csv; %s too", name, separator, useDelimited)
}

func (t *failure) misspeltName() string {
	if t.name == nil {
		return ""
	}
	for _, label := range t.name.Header {
		if label == `"`+t.name.Name+`"` && t.in.Format.Name == "text" {
			return "quotes are data in text records; " + useDelimited
		}
		if strings.EqualFold(strings.TrimSpace(label), strings.TrimSpace(t.name.Name)) {
			return fmt.Sprintf("the header has %q, and names must match in letter case and spaces: write '%s', "+
				"or add --input-format delimited, which ignores both", label, job.EscapeName(label))
		}
	}
	return ""
}

func (t *failure) headerAsData() string {
	if t.number == nil || t.place == nil || standsForNothing(t.number.Text) || t.isNumber(undecorated(t.number.Text)) ||
		!strings.ContainsFunc(t.number.Text, unicode.IsLetter) {
		return ""
	}
	if t.inFirstRecord() && !t.in.Header {
		return "if the first line is a header, add -H or --header-in"
	}
	// A title fills few of the columns, and seldom with words.
	if t.place.Record == 2 && t.in.Header && t.strict && !strings.ContainsFunc(t.place.Column, unicode.IsLetter) {
		return "if that line is the header, remove the title row above it; " + useDelimited
	}
	return ""
}

// standsForNothing knows how databases and spreadsheets formatNumber an absent value.
func standsForNothing(text string) bool {
	return sdk.IsMissing([]byte(text)) || slices.Contains([]string{"null", "none", "nil", `\n`, "#n/a", "-", "."}, strings.ToLower(text))
}

// undecorated drops what a spreadsheet shows around an amount and between its thousands.
func undecorated(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Sc, r) || unicode.IsSpace(r) || strings.ContainsRune("()%,.'", r) {
			return -1
		}
		return r
	}, text)
}

func (t *failure) numberSpelling() string {
	if t.number == nil {
		return ""
	}
	text, point := t.number.Text, string(t.number.Point)
	other := map[string]string{".": ",", ",": "."}[point]
	const ungroup = "numbers cannot have thousands separators here: remove them, or use tieout explain, which can read them"
	switch {
	case text == "":
		return "an empty field is not a missing value: write NA there and add --narm"
	case sdk.IsMissing([]byte(text)):
		return "add --narm to omit NA, N/A and NaN"
	case standsForNothing(text):
		return "only NA, N/A and NaN are missing values: write NA there and add --narm"
	case t.isNumber(strings.TrimSpace(text)):
		return "a number cannot be followed by white space: remove it"
	case t.isNumber(strings.Trim(text, `"`)):
		return "quotes are data in text records: add --csv; " + useDelimited + " too"
	case !t.isNumber(strings.NewReplacer(other, "", " ", "", "'", "", "\u00a0", "", "\u202f", "").Replace(text)):
		if t.isNumber(undecorated(text)) && strings.ContainsFunc(text, isOrnament) {
			return "numbers cannot have a currency sign, a percent sign or parentheses here: export the plain values"
		}
		return ""
	case !t.isNumber(strings.Replace(text, other, point, 1)):
		return ungroup
	}
	advice := "for a decimal comma, set LC_ALL=de_DE.UTF-8 or another locale that has one"
	if point == "," {
		advice = "the locale's decimal point is a comma: set LC_ALL=C to read a full stop"
	}
	if _, tail, _ := strings.Cut(text, other); len(tail) == 3 { // as 1,234 could be either
		return ungroup + "; " + advice
	}
	return advice
}

func isOrnament(r rune) bool { return unicode.Is(unicode.Sc, r) || r == '(' || r == '%' }

func (t *failure) isNumber(text string) bool {
	_, used, err := float80.ParsePrefix([]byte(text), t.number.Point)
	return err == nil && used == len(text) && text != t.number.Text
}

func (t *failure) quoting() string {
	if t.syntax() {
		return "strict CSV allows a quote only around a whole field, and a CR only before an LF; " + useDelimited
	}
	return ""
}
