package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
)

func setFile(t *testing.T, variable, content string) {
	path := filepath.Join(t.TempDir(), "file")
	plugintest.Must(t, os.WriteFile(path, []byte(content), 0o600))
	t.Setenv(variable, path)
}

func TestVariablesOutrankTheProfile(t *testing.T) {
	isolate(t)
	setFile(t, "AWS_CONFIG_FILE", "[default]\nregion = a\n[profile work]\nregion = b\nendpoint_url = http://127.0.0.1:1\n")
	setFile(t, "AWS_SHARED_CREDENTIALS_FILE", "[default]\naws_access_key_id = one\naws_secret_access_key = s\n[work]\naws_access_key_id = two\naws_secret_access_key = s\n")
	for _, step := range []struct{ set, want string }{
		{"", "a s3.amazonaws.com one"},
		{"AWS_PROFILE=work", "b 127.0.0.1:1 two"},
		{"AWS_DEFAULT_REGION=c AWS_ENDPOINT_URL=http://127.0.0.1:2", "c 127.0.0.1:2 two"},
		{"AWS_REGION=d AWS_ENDPOINT_URL_S3=https://127.0.0.1:3/ AWS_ACCESS_KEY_ID=three AWS_SECRET_ACCESS_KEY=s", "d 127.0.0.1:3 three"},
	} {
		for setting := range strings.FieldsSeq(step.set) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		c, err := loadConfig()
		plugintest.Must(t, err)
		keys, err := c.credentials.GetWithContext(nil)
		if plugintest.Must(t, err); c.region+" "+c.endpoint.Host+" "+keys.AccessKeyID != step.want {
			t.Errorf("after %q: got %s %s %s, want %s", step.set, c.region, c.endpoint.Host, keys.AccessKeyID, step.want)
		}
	}
}

func TestWithoutCredentialsNobodyIsAskedForAny(t *testing.T) {
	isolate(t)
	for _, disabled := range []string{"", "true"} {
		t.Setenv("AWS_EC2_METADATA_DISABLED", disabled)
		if provider, err := chooseProvider(nil); provider != nil || err != nil {
			t.Errorf("got %T, %v", provider, err)
		}
	}
}

func TestMistakesAreNamedWithoutTheirSecrets(t *testing.T) {
	for want, set := range map[string]func(*testing.T){
		"AWS_ENDPOINT_URL": func(t *testing.T) { t.Setenv("AWS_ENDPOINT_URL", "http://key:hunter2@127.0.0.1") },
		"or neither":       func(t *testing.T) { t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2") },
		`names "typo"`:     func(t *testing.T) { t.Setenv("AWS_PROFILE", "typo") },
		"assumes a role":   func(t *testing.T) { setFile(t, "AWS_CONFIG_FILE", "[default]\nrole_arn = x\n") },
		"not in the form":  func(t *testing.T) { setFile(t, "AWS_SHARED_CREDENTIALS_FILE", "[default]\nhunter2\n") },
	} {
		t.Run(want, func(t *testing.T) {
			isolate(t)
			set(t)
			_, err := loadConfig()
			if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Error(err)
			}
		})
	}
}
