package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/go-sql-driver/mysql"
)

// A tlsMode is one of the mysql client's values of --ssl-mode.
type tlsMode int

const (
	unset tlsMode = iota
	disabled
	preferred
	required
	verifyAuthority
	verifyIdentity
)

type tlsSettings struct {
	mode                        tlsMode
	host                        string
	authority, certificate, key string // files
}

// setMode also takes the words of PostgreSQL and of Go's driver. Of two modes, the stricter holds.
func (s *tlsSettings) setMode(word string) error {
	mode := map[string]tlsMode{
		"disabled": disabled, "disable": disabled, "false": disabled, "preferred": preferred, "prefer": preferred,
		"required": required, "require": required, "skipverify": required, "verifyca": verifyAuthority,
		"verifyidentity": verifyIdentity, "verifyfull": verifyIdentity, "true": verifyIdentity,
	}[plain(word)]
	if mode == unset {
		return errors.New("it must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	s.mode = max(s.mode, mode)
	return nil
}

func (s tlsSettings) apply(config *mysql.Config) error {
	if s.mode == disabled || s.mode == unset && config.Net == "unix" {
		return nil
	}
	config.TLS = &tls.Config{ServerName: s.host}
	if s.authority != "" {
		pem, err := os.ReadFile(s.authority)
		if err != nil {
			return fmt.Errorf("URL parameter ssl-ca: %w", err)
		}
		if config.TLS.RootCAs = x509.NewCertPool(); !config.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return fmt.Errorf("URL parameter ssl-ca: %s holds no certificate", s.authority)
		}
		s.mode = max(s.mode, verifyAuthority)
	}
	if s.certificate != "" || s.key != "" {
		pair, err := tls.LoadX509KeyPair(s.certificate, s.key)
		if err != nil {
			return fmt.Errorf("URL parameters ssl-cert and ssl-key: %w", err)
		}
		config.TLS.Certificates = []tls.Certificate{pair}
	}
	config.AllowFallbackToPlaintext, config.TLS.InsecureSkipVerify = s.mode < required, s.mode < verifyIdentity
	if s.mode == verifyAuthority {
		config.TLS.VerifyConnection = func(state tls.ConnectionState) error {
			return verifyChain(state.PeerCertificates, config.TLS.RootCAs)
		}
	}
	return nil
}

// verifyChain checks who signed the server's certificate, but not whom it names.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(options)
	return err
}
