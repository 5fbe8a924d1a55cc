package main

import (
	"crypto/tls"
	"errors"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
)

func TestAPasswordIsTakenWholeOrNotAtAll(t *testing.T) {
	for _, password := range []string{"ze@bra", "ze/bra", "12/bra", "ze?bra", "12?bra", "ze#bra", "12#bra", "ze%bra", "ze@b?ra", "z?e@bra"} {
		config, err := parseURL("postgres://ann:" + password + "@127.0.0.1/books")
		if !errors.Is(err, sqldb.ErrBadURL) && (err != nil || config.Password != password) {
			t.Errorf("password %s gave %v", password, err)
		}
	}
	if config, err := parseURL("Postgres://ann:ze%40bra@127.0.0.1/books?application_name=a@b"); err != nil || config.Password != "ze@bra" {
		t.Errorf("a sound URL gave %v", err)
	}
}

func TestParametersOfLibpq(t *testing.T) {
	location, err := url.Parse(server(t))
	plugintest.Must(t, err)
	location.RawQuery += "&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&gssencmode=disable" +
		"&fallback_application_name=audit&sslcompression=0&ssl_min_protocol_version=TLSv1.2&tcp_user_timeout=9000&client_encoding=auto" +
		"&hostaddr=" + location.Hostname() + "&port=" + location.Port()
	for _, location.Host = range []string{"localhost", ""} {
		got, err := plugintest.Read(t.Context(), inputFormat(), location.String(), map[string]string{"query": "SHOW application_name"})
		if err != nil || !reflect.DeepEqual(got, [][]string{{"application_name"}, {"audit"}}) {
			t.Errorf("with host %q, got %q, %v", location.Host, got, err)
		}
	}
}

func TestAnAddressKeepsTheSecurityOfItsHost(t *testing.T) {
	config, err := parseURL("postgres://one,two/books?hostaddr=127.0.0.1,127.0.0.2&sslmode=verify-full&ssl_min_protocol_version=TLSv1.3")
	plugintest.Must(t, err)
	if second := config.Fallbacks[0]; config.Host != "127.0.0.1" || second.Host != "127.0.0.2" || second.TLSConfig.ServerName != "two" ||
		second.TLSConfig.MinVersion != tls.VersionTLS13 {
		t.Errorf("got %s, and then %+v", config.Host, second)
	}
	t.Setenv("PGHOSTADDR", "127.0.0.3")
	if config, err = parseURL("postgres:///books?sslmode=require"); err != nil || config.Host != "127.0.0.3" || config.TLSConfig == nil {
		t.Errorf("an address alone gave %+v, %v", config, err)
	}
}

func TestAParameterThatCannotBeHonouredIsNamed(t *testing.T) {
	for _, parameter := range []string{
		"gssencmode=require", "sslcrl=revoked.pem", "requiressl=1", "requirepeer=postgres&host=/run", "hostaddr=somewhere",
		"hostaddr=127.0.0.1,127.0.0.2", "ssl_min_protocol_version=SSLv3", "keepalives_idle=soon", "replication=database",
	} {
		name, _, _ := strings.Cut(parameter, "=")
		if _, err := parseURL("postgres://localhost/books?" + parameter); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gave %v", parameter, err)
		}
	}
}
