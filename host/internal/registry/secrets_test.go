package registry

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func TestRedactFindsPasswords(t *testing.T) {
	for text, want := range map[string]string{
		"left postgres://ann:hunter2@db:5432/x: refused":       "left postgres://ann:xxxxx@db:5432/x: refused",
		"postgres://ann:p@ss/w?rd@db/x":                        "postgres://ann:xxxxx@db/x",
		"postgres://ann:123/abc@db/x?application_name=a@b":     "postgres://ann:xxxxx@db/x?application_name=a@b",
		"postgres://ann@corp:hunter2@db/x":                     "postgres://ann@corp:xxxxx@db/x",
		"postgres://:hunter2@[::1]/x":                          "postgres://:xxxxx@[::1]/x",
		"postgres://db/x?password=hunter2&sslPassword=b&a=c":   "postgres://db/x?password=xxxxx&sslPassword=xxxxx&a=c",
		"postgres://db/x?pass%77ord=hunter2":                   "postgres://db/x?pass%77ord=xxxxx",
		"https://db/x?access_token=abc and more":               "https://db/x?access_token=xxxxx and more",
		`host=db password = 'two \' words' user=ann`:           "host=db password = xxxxx user=ann",
		"host=db password=a&b;c user=ann":                      "host=db password=xxxxx user=ann",
		"a://u:one@h and b://u:two@h":                          "a://u:xxxxx@h and b://u:xxxxx@h",
		"postgres://db:5432/x?user=ann@corp":                   "",
		"postgres://ann@db:5432/x":                             "",
		"select token = 5 from t; see http://h:80/ or a@b.org": "",
	} {
		if want == "" {
			want = text
		}
		if got := New().Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAPasswordIsKnownOutsideItsLocation(t *testing.T) {
	for location, alone := range map[string]string{
		"postgres://ann:hun%20ter@db/x":     "hun ter",
		"postgres://ann:two words@db/x":     "two words",
		"postgres://ann:p@ssword@db/x":      "ssword",
		`host=db password='it\'s' user=ann`: "it's",
	} {
		r := New()
		r.Conceal(location)
		if got := r.Redact("tried <" + alone + ">"); got != "tried <xxxxx>" {
			t.Errorf("after %q: %q", location, got)
		}
	}
}

func TestSecretOptionsAreKnownInEverySpelling(t *testing.T) {
	const secret = "<zebra> \"zebra\"\\\nzebra/é"
	r := New()
	declared := []sdk.Option{{Name: "key", Secret: true}, {Name: "pin", Secret: true}, {Name: "table"}}
	if _, err := r.Options("sink s", declared, map[string]string{"key": secret, "pin": "a", "table": "orders"}); err != nil {
		t.Fatal(err)
	}
	inJSON, err := json.Marshal(secret)
	if err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{secret, fmt.Sprintf("%q", secret), string(inJSON), url.QueryEscape(secret), strings.ReplaceAll(secret, "\n", "\n  | ")} {
		if got := r.Redact(spelling); strings.Contains(got, "zebra") {
			t.Errorf("%q became %q", spelling, got)
		}
	}
	if got := r.Redact("table orders, pin a"); got != "table orders, pin xxxxx" {
		t.Errorf("got %q", got)
	}
}

func TestASecretOfShortLinesIsHiddenWithinAWord(t *testing.T) {
	r := New()
	r.secrets.add("a\"\nbc")
	if got, want := r.Redact("0a\"\nbc0"), "0xxxxx0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("a://b:c@d?password='e", "hunter2")
	f.Add("://:", "=")
	f.Fuzz(func(t *testing.T, text, secret string) {
		r := New()
		r.Conceal(text)
		secret = "\x01" + secret + "\x02\x03\x04"
		r.secrets.add(secret)
		if got := r.Redact(text + secret + text); strings.Contains(got, secret) {
			t.Errorf("%q is still in %q", secret, got)
		}
	})
}
