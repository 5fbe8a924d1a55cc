package main

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// A config is what AWS's usual variables and files say. A variable outranks a file.
type config struct {
	endpoint    *url.URL
	region      string
	transport   *http.Transport
	credentials *credentials.Credentials // nil to ask anonymously
}

func loadConfig() (c config, err error) {
	profile, err := loadProfile()
	if err != nil {
		return c, err
	}
	c.region = cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile["region"], "us-east-1")
	endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile["endpoint_url"])
	if endpoint == "" && profile["services"] != "" {
		return c, errors.New("the AWS profile has its endpoints under services, which tieout does not read; set AWS_ENDPOINT_URL")
	}
	// The URL is not quoted, since a malformed one may hold a secret.
	c.endpoint, err = url.Parse(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if u := c.endpoint; err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.Trim(u.Path, "/") != "" {
		return c, errors.New("the S3 endpoint must be http://HOST[:PORT] or https://HOST[:PORT]; see AWS_ENDPOINT_URL")
	}
	if c.transport, err = newTransport(c.endpoint, cmp.Or(os.Getenv("AWS_CA_BUNDLE"), profile["ca_bundle"])); err != nil {
		return c, err
	}
	provider, err := chooseProvider(profile)
	if provider != nil {
		c.credentials = credentials.New(provider)
	}
	return c, err
}

// loadProfile returns the settings of the profile in force. The library reads its keys again.
func loadProfile() (map[string]string, error) {
	home, _ := os.UserHomeDir() // without one, there are no such files
	name, settings, found := cmp.Or(os.Getenv("AWS_PROFILE"), "default"), map[string]string{}, false
	for _, file := range []struct{ variable, base, section string }{
		{"AWS_CONFIG_FILE", "config", "profile " + name},
		{"AWS_SHARED_CREDENTIALS_FILE", "credentials", name},
	} {
		path := os.Getenv(file.variable)
		if path == "" && home != "" {
			path = filepath.Join(home, ".aws", file.base)
		}
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		sections, err := ini.Load(text)
		if err != nil {
			return nil, fmt.Errorf("%s is not in the form of an AWS %s file", path, file.base) // the parser would quote the line
		}
		for _, section := range sections.Sections() {
			if section.Name() == file.section || section.Name() == name && name == "default" {
				found = true
				maps.Copy(settings, section.KeysHash())
			}
		}
	}
	if !found && name != "default" {
		return nil, fmt.Errorf("AWS_PROFILE names %q, which is in neither the config file nor the credentials file", name)
	}
	return settings, nil
}

// chooseProvider returns the one source of credentials that is set up, or nil. The library's chain
// would hide that source's errors, and end by asking an instance's metadata service.
func chooseProvider(profile map[string]string) (credentials.Provider, error) {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	switch {
	case isSet("AWS_ACCESS_KEY_ID") != isSet("AWS_SECRET_ACCESS_KEY"):
		return nil, errors.New("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither")
	case isSet("AWS_ACCESS_KEY_ID"):
		return &credentials.EnvAWS{}, nil
	case profile["role_arn"] != "":
		return nil, errors.New("the AWS profile assumes a role, which tieout cannot do; `aws configure export-credentials --format env` gives its keys")
	case cmp.Or(profile["aws_access_key_id"], profile["credential_process"], profile["sso_role_name"]) != "":
		return &credentials.FileAWSCredentials{}, nil
	case isSet("AWS_WEB_IDENTITY_TOKEN_FILE"):
		return &credentials.IAM{Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_STS"), os.Getenv("AWS_ENDPOINT_URL"))}, nil
	case strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false"):
		return &credentials.IAM{}, nil // of the container, if its variables are set, or else of the instance
	}
	return nil, nil
}

func newTransport(endpoint *url.URL, bundle string) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(endpoint.Scheme == "https")
	if err != nil || bundle == "" || transport.TLSClientConfig == nil {
		return transport, err
	}
	certificates, err := os.ReadFile(bundle)
	if transport.TLSClientConfig.RootCAs = x509.NewCertPool(); err == nil && !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
		err = fmt.Errorf("the CA bundle %s holds no certificate", bundle)
	}
	return transport, err
}
