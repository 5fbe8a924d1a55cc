package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/tieout/tieout/plugins/internal/sqldb"
)

// parseURL builds the driver's configuration from nothing, so that no URL can turn on what is
// unsafe, such as a server's reading of local files.
func parseURL(location string) (*mysql.Config, error) {
	u, err := url.Parse(location)
	// An unescaped @ / ? or # moves the rest of a password into parts that messages name.
	if ats := strings.Count(location, "@"); err != nil || u.Opaque != "" || u.Scheme == "" || ats > 1 || ats == 1 && u.User == nil {
		return nil, sqldb.ErrBadURL
	}
	parameters, err := url.ParseQuery(u.RawQuery)
	if err != nil || u.Fragment != "" {
		return nil, sqldb.ErrBadURL
	}
	config := mysql.NewConfig()
	config.Addr = net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	config.DBName, config.User = strings.TrimPrefix(u.Path, "/"), u.User.Username()
	config.Passwd, _ = u.User.Password()
	config.Timeout, config.Logger = sqldb.ConnectTimeout, &mysql.NopLogger{}
	config.MaxAllowedPacket = 0 // ask the server
	security := tlsSettings{host: cmp.Or(u.Hostname(), "localhost")}
	for name, values := range parameters {
		if err := setParameter(config, &security, name, values[len(values)-1]); err != nil {
			return nil, fmt.Errorf("URL parameter %q: %w", name, err)
		}
	}
	config.Passwd = cmp.Or(config.Passwd, os.Getenv("MYSQL_PWD"))
	return config, errors.Join(security.apply(config), config.Apply(mysql.Charset("utf8mb4", ""), mysql.TinyInt1IsBool(false)))
}

// setParameter takes a name as the mysql client, JDBC or Go's driver spells it.
func setParameter(config *mysql.Config, security *tlsSettings, name, value string) (err error) {
	switch plain(name) {
	case "user":
		config.User = value
	case "password":
		config.Passwd = value
	case "socket", "unixsocket":
		config.Net, config.Addr = "unix", value
	case "connecttimeout", "timeout":
		if _, err := strconv.Atoi(value); err == nil {
			value += "s"
		}
		config.Timeout, err = time.ParseDuration(value)
	case "sslmode", "tls":
		err = security.setMode(value)
	case "sslca":
		security.authority = value
	case "sslcert":
		security.certificate = value
	case "sslkey":
		security.key = value
	case "enablecleartextplugin", "allowcleartextpasswords":
		config.AllowCleartextPasswords, err = strconv.ParseBool(value)
	case "charset", "collation", "characterencoding", "useunicode", "parsetime", "loc", "servertimezone", "timezone",
		"multistatements", "interpolateparams", "allowallfiles", "allowloadlocalinfile", "localinfile":
		// An application's URL may have these, but the session's own settings hold.
	default:
		err = errors.New("it is not known; the parameters are user, password, socket, connect-timeout, " +
			"ssl-mode, ssl-ca, ssl-cert, ssl-key and enable-cleartext-plugin")
	}
	return err
}

func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}
