package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/sqldb"
)

func parseURL(url string) (*pgconn.Config, error) {
	if scheme, rest, found := strings.Cut(url, "://"); found && !strings.Contains(scheme, "=") {
		url = strings.ToLower(scheme) + "://" + rest
	}
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, sqldb.ErrBadURL
	}
	// An unescaped @ or / moves the rest of a password into the host or the database, which
	// messages name.
	_, rest, _ := strings.Cut(url, "://")
	rest, _, _ = strings.Cut(rest, "?")
	last := strings.LastIndexByte(rest, '@')
	if strings.Contains(config.Host, "@") && !strings.ContainsAny(config.Host[:1], "/@") || last >= 0 && strings.ContainsAny(rest[:last], "@/") {
		return nil, sqldb.ErrBadURL
	}
	// With no host to name it, hostaddr would get the settings of a local socket, and so no TLS.
	if addresses := lookup(config, "hostaddr"); addresses != "" && filepath.IsAbs(config.Host) {
		if config, err = pgconn.ParseConfig(withHost(url, addresses)); err != nil {
			return nil, errors.New("connection parameter hostaddr: it must list numeric addresses, one for each host")
		}
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, sqldb.ConnectTimeout)
	return config, applyParameters(config)
}

func withHost(url, host string) string {
	switch {
	case !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://"):
		return url + " host=" + host
	case strings.Contains(url, "?"):
		return url + "&host=" + host
	}
	return url + "?host=" + host
}
