package number

import (
	"errors"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func environment(settings string) func(string) string {
	return func(name string) string {
		for _, setting := range strings.Fields(settings) {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct{ format, value, env, want string }{
		{DefaultFormat, "0.1", "", "0.1"},
		{DefaultFormat, "-1234.5", "LANG=de_DE", "-1234,5"},
		{DefaultFormat, "1.5", "LANG=de_DE LC_NUMERIC=xx_YY", "1.5"},
		{DefaultFormat, "1.5", "LC_ALL=pt_PT.UTF-8@other LC_NUMERIC=C", "1,5"},
		{"%.f", "2.5", "", "2"},
		{"a%%%+08.2f%%b", "1.005", "", "a%+0001.00%b"},
		{"% -7.1E|", "12", "", " 1.2E+01|"},
		{"%-6g|", "12", "", "12    |"},
		{"%06F", "-inf", "", "  -INF"},
		{"%+g", "nan", "", "+nan"},
		{"%#g", "100000", "", "100000."},
		{"%#.3g", "999.9", "", "1.00e+03"},
		{"%#g", "0", "", "0.00000"},
		{"%#.0e", "5", "", "5.e+00"},
		{"%#A", "3", "", "0XC.P-2"},
		{"%010a", "-1", "", "-0x0008p-3"},
		{"%'.1f", "12345678", "LANG=en_IN", "1,23,45,678.0"},
		{"%'012.1f", "1234.5", "LANG=de_DE.UTF-8", "000001.234,5"},
		{"%'7g", "1234", "LANG=fr_FR.utf8", "  1\u202f234"},
		{"%'g", "123", "LANG=en_US", "123"},
		{"%'g", "1234", "LANG=de_CH.UTF-8", "1\u2019234"},
		{"%.99999999999g", "0.5", "", "0.5"},
		{"%.1000000f", "0.5", "", "0.5" + strings.Repeat("0", 999999)},
	} {
		format, err := ParseFormat(c.format)
		locale, localeErr := LocaleFromEnv(environment(c.env))
		x, parseErr := float80.Parse([]byte(c.value))
		if err := errors.Join(err, localeErr, parseErr); err != nil {
			t.Fatal(err)
		}
		if got := string(format.Append([]byte("1."), x, &locale)); got != "1."+c.want {
			t.Errorf("%s of %s under %q: got %.40q, want %.40q", c.format, c.value, c.env, got[2:], c.want)
		}
	}
}

func TestBadFormats(t *testing.T) {
	for _, text := range []string{"", "x", "%", "%%f", "%d", "%Lf", "%*f", "%f%", "%f %g", "%.-1f", strings.Repeat("x", 98) + "%f"} {
		if _, err := ParseFormat(text); err == nil || errors.Is(err, sdk.ErrRefused) {
			t.Errorf("%q: got %v, want a plain error", text, err)
		}
	}
	for _, text := range []string{"%99999999999999999999f", "%.2000000000e"} {
		if _, err := ParseFormat(text); !errors.Is(err, sdk.ErrRefused) {
			t.Errorf("%q: got %v, want a refusal", text, err)
		}
	}
}

func TestLocaleRefusals(t *testing.T) {
	for _, c := range []struct {
		env              string
		numbers, folding bool
	}{
		{"LANG=ps_AF", true, false},
		{"LANG=fr_FR", true, false},
		{"LANG=fr_FR.ISO-8859-1", true, false},
		{"LANG=de_DE.ISO-8859-1", false, false},
		{"LANG=uk_UA.UTF-8", false, false},
		{"LC_CTYPE=tr_TR.UTF-8", false, true},
		{"LC_NUMERIC=tr_TR.UTF-8", false, false},
		{"LANG=tt_RU.UTF-8@iqtelif", false, true},
		{"LANG=tt_RU", false, false},
	} {
		_, err := LocaleFromEnv(environment(c.env))
		foldErr := CheckIgnoreCase(environment(c.env))
		if errors.Is(err, sdk.ErrRefused) != c.numbers || errors.Is(foldErr, sdk.ErrRefused) != c.folding {
			t.Errorf("%s: got %v and %v", c.env, err, foldErr)
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, seed := range []string{"%g", "x%'#012.3A%%", "%-+9.f"} {
		f.Add(seed, 1234.5)
	}
	f.Fuzz(func(t *testing.T, text string, value float64) {
		if format, err := ParseFormat(text); err == nil {
			got := format.Append(nil, float80.FromFloat64(value), &Locale{',', ".", "\x03"})
			if len(got) < len(format.before)+max(format.width, 1)+len(format.after) {
				t.Errorf("%q of %v is too short: %q", text, value, got)
			}
		}
	})
}
