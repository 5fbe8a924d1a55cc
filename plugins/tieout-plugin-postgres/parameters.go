package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// lookup returns a parameter of libpq that pgconn does not know, from the URL, the service file or
// its variable, such as PGHOSTADDR.
func lookup(config *pgconn.Config, name string) string {
	return cmp.Or(config.RuntimeParams[name], os.Getenv("PG"+strings.ToUpper(strings.ReplaceAll(name, "_", ""))))
}

// applyParameters honours such parameters, which pgconn would send to the server as settings.
func applyParameters(config *pgconn.Config) error {
	c := &clientSettings{config: config, dialer: net.Dialer{Timeout: config.ConnectTimeout}}
	c.dialer.KeepAliveConfig.Enable = true
	c.attempts = append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
	for _, name := range []string{
		"hostaddr", "keepalives_idle", "keepalives_interval", "keepalives_count", "keepalives", "fallback_application_name",
		"ssl_min_protocol_version", "ssl_max_protocol_version", "sslcrl", "sslcrldir", "requiressl", "requirepeer", "gssencmode", "replication",
		"oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope", "scram_client_key", "scram_server_key",
		// These change nothing here. No server compresses, hosts are tried in order, and text is UTF-8.
		"sslcompression", "load_balance_hosts", "client_encoding", "gsslib", "gssdelegation", "sslkeylogfile",
	} {
		if value := lookup(config, name); value != "" {
			if err := c.set(name, value); err != nil {
				return fmt.Errorf("connection parameter %s: %w", name, err)
			}
		}
		delete(config.RuntimeParams, name)
	}
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "tieout")
	config.Host, config.DialFunc = c.attempts[0].Host, c.dialer.DialContext
	return nil
}

type clientSettings struct {
	config   *pgconn.Config
	dialer   net.Dialer
	attempts []*pgconn.FallbackConfig // each host in turn, with TLS, without, or both
}

func (c *clientSettings) set(name, value string) error {
	switch name {
	case "hostaddr":
		return c.setAddresses(strings.Split(value, ","))
	case "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count":
		return c.setKeepAlive(name, value)
	case "ssl_min_protocol_version", "ssl_max_protocol_version":
		return c.setTLSVersion(name, value)
	case "fallback_application_name":
		c.config.RuntimeParams["application_name"] = cmp.Or(c.config.RuntimeParams["application_name"], value)
	case "sslcrl", "sslcrldir":
		return unsupportedIf(slices.ContainsFunc(c.attempts, encrypted), "revocation lists are")
	case "requiressl":
		if value != "0" && slices.ContainsFunc(c.attempts, exposed) {
			return errors.New("it is not supported; use sslmode=require")
		}
	case "requirepeer":
		return unsupportedIf(slices.ContainsFunc(c.attempts, local), "a check of the socket's owner is")
	case "gssencmode":
		return unsupportedIf(value != "disable" && value != "prefer", "GSSAPI encryption is")
	case "replication":
		return unsupportedIf(!slices.Contains([]string{"0", "false", "off", "no"}, value), "a replication session is")
	case "oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope", "scram_client_key", "scram_server_key":
		return unsupportedIf(true, "this way to log in is")
	}
	return nil
}

func unsupportedIf(asked bool, subject string) error {
	if asked {
		return errors.New(subject + " not supported")
	}
	return nil
}

func encrypted(attempt *pgconn.FallbackConfig) bool { return attempt.TLSConfig != nil }
func local(attempt *pgconn.FallbackConfig) bool     { return filepath.IsAbs(attempt.Host) }
func exposed(attempt *pgconn.FallbackConfig) bool   { return !encrypted(attempt) && !local(attempt) }

// setAddresses replaces the hosts, whose names have by now gone into the TLS settings and found
// the password.
func (c *clientSettings) setAddresses(addresses []string) error {
	perHost := 1
	if slices.ContainsFunc(c.attempts, encrypted) && slices.ContainsFunc(c.attempts, exposed) {
		perHost = 2
	}
	if len(c.attempts) != perHost*len(addresses) || slices.ContainsFunc(c.attempts, local) {
		return errors.New("it must list one address for each host")
	}
	for i, attempt := range c.attempts {
		attempt.Host = cmp.Or(addresses[i/perHost], attempt.Host)
		if _, err := netip.ParseAddr(attempt.Host); err != nil && addresses[i/perHost] != "" {
			return fmt.Errorf("%q is not a numeric address", attempt.Host)
		}
	}
	return nil
}

func (c *clientSettings) setKeepAlive(name, value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return fmt.Errorf("%q is not a whole number", value)
	}
	switch probes := &c.dialer.KeepAliveConfig; name {
	case "keepalives_idle":
		probes.Idle = time.Duration(n) * time.Second
	case "keepalives_interval":
		probes.Interval = time.Duration(n) * time.Second
	case "keepalives_count":
		probes.Count = n
	default:
		if n == 0 {
			probes.Enable, c.dialer.KeepAlive = false, -1
		}
	}
	return nil
}

func (c *clientSettings) setTLSVersion(name, value string) error {
	version := map[string]uint16{
		"tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}[strings.ToLower(value)]
	if version == 0 {
		return fmt.Errorf("%q is not TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3", value)
	}
	for _, attempt := range c.attempts {
		switch {
		case !encrypted(attempt):
		case name == "ssl_min_protocol_version":
			attempt.TLSConfig.MinVersion = version
		default:
			attempt.TLSConfig.MaxVersion = version
		}
	}
	return nil
}
