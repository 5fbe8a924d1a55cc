package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
)

func TestAPasswordIsTakenWholeOrNotAtAll(t *testing.T) {
	for _, password := range []string{"ze@bra", "ze/bra", "12/bra", "ze?bra", "12?bra", "ze#bra", "12#bra", "ze%bra", "ze@b?ra", "z?e@bra", "ze bra"} {
		if _, err := parseURL("mysql://ann:" + password + "@127.0.0.1/books"); !errors.Is(err, sqldb.ErrBadURL) {
			t.Errorf("password %s gave %v", password, err)
		}
	}
	t.Setenv("MYSQL_PWD", "okapi")
	for user, want := range map[string]string{"ann:ze%40bra": "ze@bra", "ann": "okapi"} {
		if config, err := parseURL("mysql://" + user + "@[::1]/books"); err != nil || config.Passwd != want || config.Addr != "[::1]:3306" {
			t.Errorf("%s gave %+v, %v", user, config, err)
		}
	}
}

func TestTLSModes(t *testing.T) {
	type security struct{ encrypts, insists, checksSigner, checksName bool }
	for parameters, want := range map[string]security{
		"":                                {encrypts: true},
		"ssl-mode=DISABLED":               {},
		"sslMode=REQUIRED":                {encrypts: true, insists: true},
		"ssl_mode=VERIFY_CA":              {encrypts: true, insists: true, checksSigner: true},
		"tls=true&ssl-mode=DISABLED":      {true, true, true, true},
		"ssl-mode=VERIFY_IDENTITY&loc=up": {true, true, true, true},
	} {
		config, err := parseURL("mysql://localhost/books?" + parameters)
		plugintest.Must(t, err)
		var got security
		if c := config.TLS; c != nil {
			got = security{true, !config.AllowFallbackToPlaintext, !c.InsecureSkipVerify || c.VerifyConnection != nil, !c.InsecureSkipVerify}
		}
		if got != want {
			t.Errorf("%q gave %+v", parameters, got)
		}
	}
	for _, parameter := range []string{"ssl-mode=always", "ssl-ca=missing.pem", "ssl-crl=revoked.pem", "allowOldPasswords=true"} {
		name, _, _ := strings.Cut(parameter, "=")
		if _, err := parseURL("mysql://localhost/books?" + parameter); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gave %v", parameter, err)
		}
	}
}

func TestTheServerGetsNoLocalFile(t *testing.T) {
	location, file := newDatabase(t, "CREATE TABLE t (line TEXT)"), filepath.Join(t.TempDir(), "private")
	plugintest.Must(t, os.WriteFile(file, []byte("mine\n"), 0o600))
	location.RawQuery += "&allowAllFiles=true&local-infile=1"
	err := execute(location.String(), "LOAD DATA LOCAL INFILE '"+filepath.ToSlash(file)+"' INTO TABLE t")
	if err == nil || !strings.Contains(err.Error(), "not registered") {
		t.Errorf("got %v", err)
	}
}
