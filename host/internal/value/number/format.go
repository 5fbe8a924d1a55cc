package number

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// DefaultFormat is how numbers print unless the user asks otherwise.
const DefaultFormat = "%.14g"

const (
	maxFormatBytes = 99
	// maxCellWidth bounds width and precision, far above the 16,445 places of the longest value.
	maxCellWidth = 1 << 24
)

// A Format is a printf format with one floating-point conversion.
type Format struct {
	before, after    string
	verb             byte // in lower case
	width, precision int  // a negative precision stands for none
	positive         byte // what stands in the place of a minus sign, or 0

	upper, left, zeroPad, alternate, grouped bool
	// bare means that the conversion needs no more than its decimal point changed.
	bare bool
}

// ParseFormat reads text around one %[flags][width][.precision] conversion out of e, f, g and a in
// either case. A width or precision in the millions is refused.
func ParseFormat(text string) (*Format, error) {
	f, err := parseFormat(text)
	if err != nil {
		return nil, fmt.Errorf("format %q: %w", text, err)
	}
	return f, nil
}

func parseFormat(text string) (*Format, error) {
	if len(text) > maxFormatBytes {
		return nil, fmt.Errorf("longer than %d bytes", maxFormatBytes)
	}
	f := &Format{precision: -1}
	var found bool
	if f.before, text, found = cutLiteral(text); !found {
		return nil, errors.New("no conversion such as %.2f")
	}
	flags, text := cutRun(text, "-+ #0'")
	f.width, text = cutCount(text)
	if rest, found := strings.CutPrefix(text, "."); found {
		f.precision, text = cutCount(rest)
	}
	if text == "" || strings.IndexByte("efgaEFGA", text[0]) < 0 {
		return nil, errors.New("the conversion must be %[flags][width][.precision] and one of e f g a E F G A")
	}
	f.verb, f.upper = text[0]|0x20, text[0] < 'a'
	if f.after, _, found = cutLiteral(text[1:]); found {
		return nil, errors.New("more than one conversion; write %% for a percent sign")
	}
	// Plain %g drops the zeros that a huge precision would add.
	f.setFlags(flags)
	if f.width > maxCellWidth || f.precision > maxCellWidth && (f.verb != 'g' || f.alternate) {
		return nil, fmt.Errorf("%w: width and precision are limited to %d", sdk.ErrRefused, maxCellWidth)
	}
	return f, nil
}

func (f *Format) setFlags(flags string) {
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	f.left, f.zeroPad, f.alternate, f.grouped = has("-"), has("0"), has("#"), has("'")
	if has("+") {
		f.positive = '+'
	} else if has(" ") {
		f.positive = ' '
	}
	f.bare = flags == "" && f.width == 0 && !f.upper && f.before == "" && f.after == ""
}

// cutLiteral splits text at the percent sign that starts a conversion.
func cutLiteral(text string) (literal, rest string, found bool) {
	for {
		piece, rest, found := strings.Cut(text, "%")
		literal += piece
		if !strings.HasPrefix(rest, "%") {
			return literal, rest, found
		}
		literal, text = literal+"%", rest[1:]
	}
}

func cutRun(text, set string) (run, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}

// cutCount reads leading digits. None count as 0, and too many saturate.
func cutCount(text string) (count int, rest string) {
	digits, rest := cutRun(text, "0123456789")
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n), rest
}

// Append appends x as C's printf would in the given locale. It is safe for concurrent use.
func (f *Format) Append(dst []byte, x float80.Float, locale *Locale) []byte {
	if f.bare {
		start := len(dst)
		dst = x.Append(dst, f.verb, f.precision)
		localizePoint(dst[start:], locale)
		return dst
	}
	dst = append(dst, f.before...)
	start := len(dst)
	if x.Signbit() {
		dst = append(dst, '-')
	} else if f.positive != 0 {
		dst = append(dst, f.positive)
	}
	body := len(dst)
	dst = f.appendMagnitude(dst, x.Abs())
	if f.upper {
		upperCase(dst[body:])
	}
	localizePoint(dst[body:], locale)
	if f.grouped {
		dst = groupDigits(dst, body, locale)
	}
	if gap := f.width - utf8.RuneCount(dst[start:]); gap > 0 {
		at, filler := start, byte(' ')
		switch {
		case f.left:
			at = len(dst)
		case f.zeroPad && x.IsFinite() && f.verb == 'a':
			at, filler = body+len("0x"), '0'
		case f.zeroPad && x.IsFinite():
			at, filler = body, '0'
		}
		dst = append(dst, make([]byte, gap)...)
		copy(dst[at+gap:], dst[at:])
		for i := range gap {
			dst[at+i] = filler
		}
	}
	return append(dst, f.after...)
}

func (f *Format) appendMagnitude(dst []byte, x float80.Float) []byte {
	if !f.alternate || !x.IsFinite() {
		return x.Append(dst, f.verb, f.precision)
	}
	start := len(dst)
	if f.verb == 'g' {
		dst = appendUntrimmed(dst, x, f.precision)
	} else {
		dst = x.Append(dst, f.verb, f.precision)
	}
	if bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	if f.verb == 'a' {
		return slices.Insert(dst, start+len("0x8"), '.')
	}
	return slices.Insert(dst, start+countDigits(dst[start:]), '.')
}

// appendUntrimmed is %g with its trailing zeros.
func appendUntrimmed(dst []byte, x float80.Float, precision int) []byte {
	places := max(precision, 1) - 1
	if precision < 0 {
		places = 5
	}
	start := len(dst)
	dst = x.Append(dst, 'e', places)
	exp, _ := strconv.Atoi(string(dst[bytes.LastIndexByte(dst, 'e')+1:]))
	if exp < -4 || exp > places {
		return dst
	}
	return x.Append(dst[:start], 'f', places-exp)
}

func upperCase(text []byte) {
	for i, c := range text {
		if c >= 'a' {
			text[i] = c - 'a' + 'A'
		}
	}
}

func localizePoint(text []byte, locale *Locale) {
	if locale.Point == '.' {
		return
	}
	if i := bytes.IndexByte(text, '.'); i >= 0 {
		text[i] = locale.Point
	}
}

// groupDigits separates the run of digits that begins at text[start].
func groupDigits(text []byte, start int, locale *Locale) []byte {
	at := start + countDigits(text[start:])
	for sizes := locale.Grouping; sizes != "" && at-int(sizes[0]) > start; {
		at -= int(sizes[0])
		text = slices.Insert(text, at, []byte(locale.Thousands)...)
		if len(sizes) > 1 {
			sizes = sizes[1:]
		}
	}
	return text
}

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && text[n]-'0' < 10 {
		n++
	}
	return n
}
